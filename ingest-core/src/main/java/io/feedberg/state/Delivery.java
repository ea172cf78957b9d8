package io.feedberg.state;

import java.io.Serializable;

/**
 * One line of a feed's delivery log.
 *
 * @param number counts the feed's deliveries in the order in which they were logged
 * @param slot its rank's ID. Contents that follow each other under one name share it, so that old
 *     ones can leave the log.
 * @param runId the run that last applied it; empty for one from before the log
 * @param keysKnown false if the log lacks its statements, so that it may have stated any older row
 */
public record Delivery(int number, int slot, Arrival arrival, String runId, boolean keysKnown)
    implements Serializable {
  /** One from before the log, whose {@code place} holds a digest of its name, if anything. */
  boolean isNameless() {
    return arrival.path().isEmpty();
  }

  /** Stands for all that the table held when the log began. */
  public boolean isBaseline() {
    return arrival.content().isEmpty();
  }
}
