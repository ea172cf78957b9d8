package io.feedberg.spark;

import io.feedberg.run.MergeOnReadBehaviour;
import io.feedberg.run.Engine;

class SparkMergeOnReadTest extends MergeOnReadBehaviour {
  @Override
  protected Engine engine() {
    return new SparkEngine(2);
  }
}
