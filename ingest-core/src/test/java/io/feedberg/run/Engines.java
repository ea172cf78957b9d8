package io.feedberg.run;

import io.feedberg.merge.Batch;
import io.feedberg.state.StoredState;

/** The local engine, with something that happens in the middle of its run. */
final class Engines {
  private Engines() {}

  /** Acts after the feeds have been read, and before they are merged. */
  static Engine between(Runnable action) {
    return new Engine() {
      @Override
      public String name() {
        return "local";
      }

      @Override
      public Batches read(RunRequest request, StoredState state) {
        Batches batches = new LocalEngine().read(request, state);
        return new Batches() {
          @Override
          public Batch next() {
            Batch batch = batches.next();
            if (batch != null) {
              action.run();
            }
            return batch;
          }

          @Override
          public void close() {
            batches.close();
          }
        };
      }
    };
  }
}
