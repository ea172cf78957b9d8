package io.feedberg.conform;

import io.feedberg.config.FeedException;

/** A document breaks its feed's contract, so none of it may be loaded. */
public final class ContractException extends FeedException {
  public ContractException(String message) {
    super(message);
  }
}
