/**
 * The MERGE. {@link io.feedberg.merge.IncomingEntries}, {@link io.feedberg.merge.RowMatcher} and
 * {@link io.feedberg.merge.RowMerger} hold its rules for both engines, and {@link
 * io.feedberg.merge.LocalMerge} carries them out in process.
 */
package io.feedberg.merge;
