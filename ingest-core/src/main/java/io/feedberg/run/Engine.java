package io.feedberg.run;

import io.feedberg.merge.Batch;
import io.feedberg.state.StoredState;
import org.jspecify.annotations.Nullable;

/** Reads a run's feeds, and does the work of merging them. All else is the same on any engine. */
public interface Engine {
  /** As in {@code --engine}. */
  String name();

  /** Starts to read. */
  Batches read(RunRequest request, StoredState state);

  /** What has been read, a commit's worth at a time. Closing it discards all of them. */
  interface Batches extends AutoCloseable {
    /** Waits for the next one. Null means that every feed has had its result. */
    @Nullable Batch next();

    @Override
    void close();
  }
}
