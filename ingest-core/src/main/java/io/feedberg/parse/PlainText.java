package io.feedberg.parse;

import org.jsoup.Jsoup;

/** A post's words without their markup. */
public final class PlainText {
  private PlainText() {}

  /** One line of what a reader sees: no tags, scripts or styles, and with entities decoded. */
  public static String of(String html) {
    return Jsoup.parseBodyFragment(html).text();
  }
}
