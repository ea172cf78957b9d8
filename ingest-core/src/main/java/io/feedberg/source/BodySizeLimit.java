package io.feedberg.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.feedberg.config.ApiSettings;
import io.feedberg.config.Feed;
import io.feedberg.config.FeedException;
import io.feedberg.config.Limits;
import java.util.Set;

/**
 * How large a body may be. Only the operator can lift the limit to that of a record file, since a
 * publisher could call anything {@code text/csv}.
 */
public enum BodySizeLimit {
  DOCUMENT(Limits.DOCUMENT_BYTES, "a document"),
  RECORD_FILE(Limits.RECORD_FILE_BYTES, "a record file"),

  /**
   * What is called a record file, but is held to a document's limit if it turns out to be markup.
   */
  RECORDS_UNLESS_MARKUP(Limits.RECORD_FILE_BYTES, "a record file");

  private static final Set<String> RECORD_EXTENSIONS =
      Set.of("csv", "tsv", "jsonl", "ndjson", "parquet", "xlsx", "zip");

  private final long bytes;
  private final String what;

  BodySizeLimit(long bytes, String what) {
    this.bytes = bytes;
    this.what = what;
  }

  public static BodySizeLimit forUrl(Feed feed, String fileName) {
    boolean records =
        RECORD_EXTENSIONS.contains(FileNames.extension(fileName))
            || !feed.key().isEmpty()
            || feed.layout().describesCsv();
    boolean mayBeXml = feed.items() != null;
    ApiSettings.Paginate paginate = feed.api().paginate();
    boolean isPaged =
        paginate == null
            ? feed.next() != null
            : paginate.style() != ApiSettings.Paginate.Style.NONE;
    if (isPaged || !(records || feed.layout().format() != null)) {
      return DOCUMENT;
    }
    return mayBeXml ? RECORD_FILE : RECORDS_UNLESS_MARKUP;
  }

  /** Refuses a feed or a page that is too large, wherever it was read from. */
  public static void checkMarkup(long size) {
    DOCUMENT.check(size);
  }

  BodySizeLimit given(byte[] head) {
    for (char c : new String(head, ISO_8859_1).toCharArray()) {
      if (c > ' ' && c < 0x7f) {
        return c == '<' && this == RECORDS_UNLESS_MARKUP ? DOCUMENT : this;
      }
    }
    return this;
  }

  public void check(long size) {
    if (size > bytes) {
      String advice =
          this == DOCUMENT ? " (if it is a record file, set `key`, and for XML `items`)" : "";
      throw new FeedException(
          "larger than " + (bytes >> 20) + " MiB, the limit for " + what + advice);
    }
  }
}
