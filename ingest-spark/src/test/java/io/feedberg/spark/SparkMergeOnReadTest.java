package io.feedberg.spark;

import io.feedberg.run.Engine;
import io.feedberg.run.MergeOnReadBehaviour;

class SparkMergeOnReadTest extends MergeOnReadBehaviour {
  @Override
  protected Engine engine() {
    return new SparkEngine(2_000);
  }
}
