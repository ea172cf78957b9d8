package io.feedberg.poll;

import io.feedberg.config.ConfigException;
import io.feedberg.config.FeedException;
import io.feedberg.conform.ContractException;
import io.feedberg.source.http.FetchException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What has gone wrong with one feed in one poll. A folder can fail once for each file. */
final class Failures {
  private static final int MOST_SHOWN = 3;

  private final List<String> shown = new ArrayList<>();
  private int count;
  private boolean brokeContract;
  private @Nullable FetchException lastFetch;

  record Failure(String message, boolean brokeContract) implements Serializable {
    /** The place is a file's name or a page's number, or empty for the feed as a whole. */
    static Failure of(String place, Throwable thrown) {
      String cause = describe(thrown);
      return new Failure(
          place.isEmpty() || cause.startsWith(place) ? cause : place + ": " + cause,
          thrown instanceof ContractException);
    }
  }

  void add(String place, Throwable thrown) {
    add(Failure.of(place, thrown));
    if (thrown instanceof FetchException fetch) {
      lastFetch = fetch;
    }
  }

  void add(Failure failure) {
    if (count++ < MOST_SHOWN) {
      shown.add(failure.message);
    }
    brokeContract |= failure.brokeContract;
  }

  static String describe(Throwable failure) {
    if (failure instanceof FeedException || failure instanceof ConfigException) {
      return String.valueOf(failure.getMessage());
    }
    if (failure instanceof StackOverflowError) {
      return "it is nested too deeply to read";
    }
    if (failure instanceof OutOfMemoryError) {
      return "ran out of memory reading it";
    }
    return "unexpected error: " + failure;
  }

  boolean isEmpty() {
    return count == 0;
  }

  boolean brokeContract() {
    return brokeContract;
  }

  @Nullable FetchException lastFetch() {
    return lastFetch;
  }

  String message() {
    String message = String.join("; ", shown);
    return count > MOST_SHOWN ? message + "; and " + (count - MOST_SHOWN) + " more" : message;
  }
}
