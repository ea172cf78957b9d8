package io.feedberg.conform;

import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Reads publication times in the many ways that publishers write them. */
public final class Dates {
  private Dates() {}

  /**
   * Returns the instant, to the microsecond. It is null where the text is no date, names a day that
   * does not exist or an absurd year, or could have either its day or its month first.
   *
   * @param zone the zone of a time that names none
   */
  public static @Nullable Instant parse(String text, ZoneId zone) {
    WrittenDate written = DateScanner.scan(text, zone);
    return written == null ? null : written.publication(zone);
  }
}
