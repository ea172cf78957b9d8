package io.feedberg.conform;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Time zones as dates name them. */
final class ZoneNames {
  private ZoneNames() {}

  /** An abbreviation with several meanings has its commonest, unless it is {@code home}'s own. */
  static @Nullable ZoneId find(String name, ZoneId home) {
    return switch (name.toUpperCase(Locale.ROOT)) {
      case "Z", "UT", "UTC", "GMT", "WET" -> ZoneOffset.UTC;
      case "HST" -> hours(-10);
      case "AKST" -> hours(-9);
      case "PST", "AKDT" -> hours(-8);
      case "MST", "PDT" -> hours(-7);
      case "MDT" -> hours(-6);
      case "EST", "CDT", "COT", "PET" -> hours(-5);
      case "EDT", "AST" -> hours(-4);
      case "NST" -> ZoneOffset.ofHoursMinutes(-3, -30);
      case "ADT", "BRT", "ART" -> hours(-3);
      case "NDT" -> ZoneOffset.ofHoursMinutes(-2, -30);
      case "BRST" -> hours(-2);
      case "CET", "MET", "MEZ", "BST", "WEST", "WAT" -> hours(1);
      case "CEST", "MEST", "MESZ", "EET", "SAST", "CAT" -> hours(2);
      case "EEST", "MSK", "EAT", "IDT", "TRT" -> hours(3);
      case "MSD", "GST" -> hours(4);
      case "PKT" -> hours(5);
      case "ICT", "WIB" -> hours(7);
      case "HKT", "SGT", "AWST", "PHT", "MYT" -> hours(8);
      case "JST", "KST" -> hours(9);
      case "ACST" -> ZoneOffset.ofHoursMinutes(9, 30);
      case "AEST" -> hours(10);
      case "ACDT" -> ZoneOffset.ofHoursMinutes(10, 30);
      case "AEDT" -> hours(11);
      case "NZST" -> hours(12);
      case "NZDT" -> hours(13);
      case "ET" -> ZoneId.of("America/New_York");
      case "CT" -> ZoneId.of("America/Chicago");
      case "MT" -> ZoneId.of("America/Denver");
      case "PT" -> ZoneId.of("America/Los_Angeles");
      case "CST" ->
          switch (home.getId()) {
            case "Asia/Shanghai", "Asia/Taipei", "Asia/Macau", "+08:00" -> hours(8);
            default -> hours(-6);
          };
      case "IST" ->
          switch (home.getId()) {
            case "Europe/Dublin" -> hours(1);
            case "Asia/Jerusalem" -> hours(2);
            default -> ZoneOffset.ofHoursMinutes(5, 30);
          };
      default ->
          name.contains("/") && ZoneId.getAvailableZoneIds().contains(name)
              ? ZoneId.of(name)
              : null;
    };
  }

  private static ZoneId hours(int hours) {
    return ZoneOffset.ofHours(hours);
  }
}
