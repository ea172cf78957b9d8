package io.feedberg.spark;

import io.feedberg.run.DeliveryBehaviour;
import io.feedberg.run.Engine;

class SparkDeliveriesTest extends DeliveryBehaviour {
  @Override
  protected Engine engine() {
    return new SparkEngine(2);
  }
}
