package io.feedberg.table;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.UUID;

/** A run's ID is its start in UTC and a random part: {@code 20260302-090000-3fa9c1d2}. */
public final class RunIds {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss", Locale.ROOT);
  private static final int TIME_LENGTH = 15;

  private RunIds() {}

  /** Sorts before the ID of every run that started in this second or later. */
  public static String firstAt(Instant start) {
    return TIME.format(start.atOffset(ZoneOffset.UTC));
  }

  public static String at(Instant start) {
    return firstAt(start) + "-" + UUID.randomUUID().toString().substring(0, 8);
  }

  public static Instant start(String runId) {
    return LocalDateTime.parse(runId.substring(0, TIME_LENGTH), TIME).toInstant(ZoneOffset.UTC);
  }
}
