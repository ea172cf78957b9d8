package io.feedberg.parse.records;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import io.feedberg.parse.Envelope;
import java.io.IOException;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Knows by their names the members with which APIs point to further pages. */
final class EnvelopeBuilder {
  private static final int LONGEST_NAME = 40;

  /** A count that lies deeper than {@code meta.pagination.total} is about something else. */
  private static final int DEEPEST_COUNT = 3;

  private static final Pattern PUNCTUATION = Pattern.compile("[^a-z]");
  private static final Pattern POINTER =
      Pattern.compile(
          "(odata)?next(page|records)?(url|uri|link|href|cursor|token|offset|number|key|marker|id)?"
              + "|(end)?cursor|continuation(token)?|scrollid|lastevaluatedkey");

  /** These are also names for a position or a time, so only a token counts. */
  private static final Pattern TOKEN_NAME = Pattern.compile("offset|after");

  private static final Pattern FIGURES = Pattern.compile("[\\d:.TZ +-]+");

  private static final Pattern MORE =
      Pattern.compile("(has)?(more|next)(pages?|items|results|records|data|available)?");
  private static final Pattern LAST = Pattern.compile("(is)?last(page)?|endofstream");
  private static final Pattern RECORDS =
      Pattern.compile(
          "total(count|items|results|records|elements|entries|size|rows|hits)?|(odata|record)?count|numfound|nbhits");
  private static final Pattern PAGES = Pattern.compile("(total|num|nb)?pages|pagecount|lastpage");

  private @Nullable String next;
  private @Nullable String pointer;
  private @Nullable Boolean hasMore;
  private long records;
  private long pages;

  void next(String value) {
    next = value;
  }

  /** Takes the scalar that the parser stands at. */
  void notice(JsonParser parser) throws IOException {
    JsonStreamContext place = parser.getParsingContext();
    String name = plain(place.getCurrentName());
    if (name.equals("rel") && parser.getText().equals("next")) {
      pointer = place.getParent().pathAsPointer() + "/href";
    } else if (name.isEmpty() || parser.hasToken(JsonToken.VALUE_NULL) || isWithinArray(place)) {
      return;
    } else if (parser.currentToken().isBoolean()) {
      noticeFlag(name, parser);
    } else {
      noticeValue(name, parser.getText().strip(), place);
    }
  }

  /** That there is more outweighs that there is not. */
  private void noticeFlag(String name, JsonParser parser) throws IOException {
    boolean value = parser.getBooleanValue();
    boolean saysMore = MORE.matcher(name).matches();
    if (saysMore || LAST.matcher(name).matches()) {
      hasMore = value == saysMore || Objects.equals(hasMore, true);
    }
  }

  private void noticeValue(String name, String value, JsonStreamContext place) {
    if (value.isEmpty() || value.equals("0") || value.equals("-1")) {
      return;
    }
    if (POINTER.matcher(name).matches()
        || POINTER.matcher(plain(place.getParent().getCurrentName())).matches()
        || (TOKEN_NAME.matcher(name).matches() && !FIGURES.matcher(value).matches())) {
      pointer = place.pathAsPointer().toString();
    } else if (place.getNestingDepth() <= DEEPEST_COUNT && value.matches("\\d{1,18}")) {
      records = Math.max(records, RECORDS.matcher(name).matches() ? Long.parseLong(value) : 0);
      pages = Math.max(pages, PAGES.matcher(name).matches() ? Long.parseLong(value) : 0);
    }
  }

  private static boolean isWithinArray(@Nullable JsonStreamContext place) {
    return place != null && (place.inArray() || isWithinArray(place.getParent()));
  }

  private static String plain(@Nullable String name) {
    return name == null || name.length() > LONGEST_NAME
        ? ""
        : PUNCTUATION.matcher(name.toLowerCase(Locale.ROOT)).replaceAll("");
  }

  Envelope build() {
    return new Envelope(next, pointer, hasMore, records, pages);
  }
}
