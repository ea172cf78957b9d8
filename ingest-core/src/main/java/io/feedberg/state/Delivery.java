package io.feedberg.state;

import java.io.Serializable;

/**
 * One line of a feed's delivery log.
 *
 * @param number counts the feed's deliveries in the order in which they were logged
 * @param slot its rank's ID. Contents that follow each other under one name share it, so that old
 *     ones can leave the log.
 * @param runId the run that first applied it; empty for one from before the log
 * @param keysKnown false if the log lacks its statements, so that it may have stated any older row
 * @param isUndone whether what it did has been taken back, so that it is never applied again
 */
public record Delivery(
    int number, int slot, Arrival arrival, String runId, boolean keysKnown, boolean isUndone)
    implements Serializable {
  Delivery with(Arrival again) {
    return new Delivery(number, slot, again, runId, keysKnown, isUndone);
  }

  /** One from before the log, whose {@code place} holds a digest of its name, if anything. */
  boolean isNameless() {
    return arrival.path().isEmpty();
  }

  /** Stands for all that the table held when the log began. */
  public boolean isBaseline() {
    return arrival.content().isEmpty();
  }
}
