package io.feedberg.spark;

import io.feedberg.run.Engine;
import io.feedberg.run.TypeBehaviour;

class SparkTypesTest extends TypeBehaviour {
  @Override
  protected Engine engine() {
    return new SparkEngine(2);
  }
}
