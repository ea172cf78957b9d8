package io.feedberg.parse.posts;

import io.feedberg.parse.PlainText;
import io.feedberg.parse.posts.markup.References;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Turns titles into plain text. */
final class Titles {
  private static final List<String> SIGNS_OF_HTML =
      List.of(
          "</a>",
          "</b>",
          "</i>",
          "</u>",
          "</p>",
          "</em>",
          "</strong>",
          "</span>",
          "</sub>",
          "</sup>",
          "</code>",
          "</cite>",
          "</font>",
          "</mark>",
          "</small>",
          "</div>",
          "<br/>",
          "<br />");

  /** A tree of this much HTML still fits a small heap. A longer title keeps its tags. */
  private static final int LONGEST_PARSED = 1 << 18;

  private Titles() {}

  static String fromHtml(String html) {
    return html.indexOf('<') < 0 || html.length() > LONGEST_PARSED
        ? oneLine(References.decodeHtml(html))
        : PlainText.of(html);
  }

  /** RSS does not say whether a title is HTML. {@code The <dialog> element} is not. */
  static String fromUntyped(String title) {
    boolean isHtml =
        title.indexOf('<') >= 0
            && SIGNS_OF_HTML.stream().anyMatch(title.toLowerCase(Locale.ROOT)::contains);
    return isHtml ? fromHtml(title) : oneLine(References.decodeHtml(title));
  }

  /** Tags that were not escaped are HTML if any of them ends. */
  static String fromUnescaped(String markup) {
    return markup.contains("</") || markup.contains("/>") ? fromHtml(markup) : fromUntyped(markup);
  }

  static String oneLine(String text) {
    if (text.indexOf('\n') < 0) {
      return text.strip();
    }
    return text.lines()
        .map(String::strip)
        .filter(line -> !line.isEmpty())
        .collect(Collectors.joining(" "));
  }
}
