package io.feedberg.config;

/** The most that feedberg takes from a publisher. Past one, the feed or the entry is refused. */
public final class Limits {
  /** A feed document, or one page of a JSON API, after decompression. */
  public static final long DOCUMENT_BYTES = 128L << 20;

  /** A record file from a URL or from S3, or a compressed one, after decompression. */
  public static final long RECORD_FILE_BYTES = 64L << 30;

  /** How many times larger than its compressed form a large body may be. */
  public static final int COMPRESSION_RATIO = 250;

  /** The same for a Parquet file's values, where a constant column takes no room at all. */
  public static final int PARQUET_RATIO = 2_000;

  /** Anything smaller may compress as well as it likes. */
  public static final long RATIO_APPLIES_FROM = 32L << 20;

  /** The text of one entry, in characters. */
  public static final int ENTRY_CHARS = 8 << 20;

  /** The different records of one document, where the whole record is the key. */
  public static final int WHOLE_RECORD_KEYS = 100_000_000;

  /** The list of a ZIP archive's members, which is held in memory: some 50,000 of them. */
  public static final int ZIP_DIRECTORY_BYTES = 4 << 20;

  public static final int NESTING = 256;
  public static final int REDIRECTS = 10;
  public static final int PAGES = 10_000;

  /** How long one read of an API waits for its rate limit in all, in a run without a deadline. */
  public static final int RATE_LIMIT_MINUTES = 10;

  /** Feeds in one OPML document. */
  public static final int SUBSCRIPTIONS = 100_000;

  /** Distinct field names in one document. */
  public static final int FIELDS = 5_000;

  /** A nested field's whole path, in characters. */
  public static final int FIELD_NAME_CHARS = 4_000;

  /** Discovered columns. Further fields go to {@code _extra}. */
  public static final int COLUMNS_PER_FEED = 300;

  public static final int COLUMNS_PER_TABLE = 1_000;

  private Limits() {}
}
