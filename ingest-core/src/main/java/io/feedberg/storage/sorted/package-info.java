/** Entries of a fixed width, kept in order of a key in a few files that are never changed. */
package io.feedberg.storage.sorted;
