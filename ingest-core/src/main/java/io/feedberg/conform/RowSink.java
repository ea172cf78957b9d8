package io.feedberg.conform;

/** Takes a document's rows as they are conformed. They count only if the whole document passes. */
public interface RowSink {
  void accept(Row row);

  void reject(Reject reject);
}
