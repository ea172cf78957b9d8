package io.feedberg.merge.local;

/** Follows a merge from many threads. Either method may throw, to abandon it. */
public interface MergeListener {
  /** The merge is about to write this many rows. It is called again if the merge starts over. */
  void planned(long rows);

  void wroteRows(int rows);
}
