package io.feedberg.parse;

import io.feedberg.config.FeedException;
import io.feedberg.config.FileLayout;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A family of formats. The content decides, because servers mislabel files and send a sign-in page
 * under any name. The label counts only where the content leaves a doubt.
 */
enum Format {
  MARKUP,
  XML,
  JSON,
  CSV,
  PARQUET,
  WORKBOOK;

  /** The magic number, and the first byte of the Thrift structure that always follows it. */
  private static final String PARQUET_START = "PAR1\u0015";

  private static final byte[] COMPOUND_FILE = HexFormat.of().parseHex("d0cf11e0a1b11ae1");

  private static final Pattern BRACKETED_HEADER = Pattern.compile("<[\\w ]+>[,;\t|]");
  private static final Pattern JSON_START =
      Pattern.compile("\\{\\s*+([\"}/]|$)|\\[\\s*+([\\[{\\]\"/]|$)");

  /** Broken JSON, a comment above JSON, or JSON Lines whose first line is bad. */
  private static final Pattern LIKE_JSON = Pattern.compile("^([{\\[]|/[/*])|[\r\n]\\{ ?\"");

  private static final Pattern ROOT_TAG =
      Pattern.compile("(?i)<(\\?xml|!doctype|rss|feed|rdf:rdf|opml|html)[\\s>]");

  private static final Pattern WEB_PAGE = Pattern.compile("(?i)\\s*<(!doctype html|html)[\\s>]");

  /** A setting decides, but for a sign-in page, which would pass for a table of one column. */
  static Format of(Text text) {
    String head = text.head();
    FileLayout.Format stated = text.feed().layout().format();
    if (stated == null || head.isBlank() || WEB_PAGE.matcher(head).lookingAt()) {
      return detected(text, head);
    }
    return switch (stated) {
      case CSV, TSV -> CSV;
      case JSON, JSONL -> JSON;
      case XML -> XML;
      case PARQUET -> PARQUET;
      case XLSX -> WORKBOOK;
    };
  }

  private static Format detected(Text text, String head) {
    // Without their NULs, the ASCII letters of UTF-16 can be told even with no byte order mark.
    String start = head.replace("\0", "").replace("\uFEFF", "").stripLeading();
    if (head.startsWith(PARQUET_START)) {
      return PARQUET;
    } else if (head.startsWith("PK\u0003\u0004")) {
      return WORKBOOK;
    }
    if (start.startsWith("<")) {
      return Label.saysTable(text) && BRACKETED_HEADER.matcher(start).lookingAt() ? CSV : MARKUP;
    }
    if (start.isEmpty() && head.length() < Text.HEAD_CHARS) {
      throw new FeedException("the document is empty");
    }
    refuseOtherFormats(text, head);
    if (hasRootTagAfterJunk(start, text) && !JSON_START.matcher(start).lookingAt()) {
      return MARKUP;
    }
    if (isBinary(head)) {
      throw new FeedException(
          "the document is binary, or is UTF-16 with no byte order mark: for that, set `encoding`"
              + " to UTF-16LE or UTF-16BE");
    }
    return isJson(start, text) ? JSON : CSV;
  }

  /** Text has a stray control character at most. One byte in nine of compressed data is one. */
  private static boolean isBinary(String head) {
    long controls = head.chars().filter(c -> c < ' ' && !Character.isWhitespace(c)).count();
    return controls > 2 + head.length() / 20;
  }

  private static boolean isJson(String start, Text text) {
    if (JSON_START.matcher(start).lookingAt()) {
      return true;
    }
    return !Label.saysTable(text) && LIKE_JSON.matcher(start).find();
  }

  /** A server may print a warning first. Markup in a table's cell is only a value. */
  private static boolean hasRootTagAfterJunk(String start, Text text) {
    Matcher tag = ROOT_TAG.matcher(start);
    if (!tag.find()) {
      return false;
    }
    String junk = start.substring(0, tag.start());
    boolean quoted = junk.chars().filter(c -> c == '"').count() % 2 == 1;
    boolean inCell = Label.saysTable(text) ? !junk.endsWith("\n") : junk.matches("(?s).*[,;|]");
    return !quoted && !inCell;
  }

  private static void refuseOtherFormats(Text text, String head) {
    if (text.startsWith(COMPOUND_FILE)) {
      throw new FeedException(
          "the document is an old .xls workbook, or one with a password: save it as .xlsx without one, or as CSV");
    }
    if (head.startsWith("%PDF-")) {
      throw new FeedException("the document is a PDF, not a feed or a record file");
    }
  }
}
