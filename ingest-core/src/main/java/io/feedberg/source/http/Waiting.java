package io.feedberg.source.http;

/** Lets the owner of a thread put another to work while this one only waits. */
public interface Waiting {
  void during(Runnable wait);
}
