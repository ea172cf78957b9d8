/**
 * The MERGE, for both engines. {@link io.feedberg.merge.MergeCommit} is its commit protocol. Its
 * rules are in {@link io.feedberg.merge.IncomingEntries} (one version of each entry), {@link
 * io.feedberg.merge.RowMatcher} (which row it is), {@link io.feedberg.merge.Precedence} (what it
 * may overwrite) and {@link io.feedberg.merge.RowMerger} (the row to write).
 */
package io.feedberg.merge;
