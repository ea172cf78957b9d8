package io.feedberg.poll;

import io.feedberg.config.ConfigException;
import io.feedberg.config.FeedException;
import io.feedberg.conform.ContractException;
import io.feedberg.source.http.FetchException;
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

  /** The place is a file's name or a page's number, or empty for the feed as a whole. */
  void add(String place, Throwable failure) {
    if (count++ < MOST_SHOWN) {
      String cause = describe(failure);
      shown.add(place.isEmpty() || cause.startsWith(place) ? cause : place + ": " + cause);
    }
    brokeContract |= failure instanceof ContractException;
    if (failure instanceof FetchException fetch) {
      lastFetch = fetch;
    }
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
