package io.feedberg.parse;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** What a payload turned out to be. It stays readable for as long as the payload does. */
public sealed interface Document {

  /** A document with entries. They are streamed, and may be read more than once. */
  sealed interface Entries extends Document {
    /**
     * Hands over each entry until the visitor returns false.
     *
     * @throws io.feedberg.config.FeedException if the document turns out to be unreadable
     */
    void scan(Predicate<Entry> visitor);
  }

  /** RSS, Atom or JSON Feed. */
  non-sealed interface Posts extends Entries {
    /** The feed's own links. Complete once its entries have been scanned. */
    Links links();
  }

  /** CSV, TSV, JSON Lines, a JSON array, a page of a JSON API, XML, a workbook or Parquet. */
  non-sealed interface Records extends Entries {
    /**
     * Whether {@link #scanBlocks} works, as it does for delimited text, workbooks and Parquet
     * without nesting.
     */
    default boolean hasBlocks() {
      return false;
    }

    /** Hands over the same rows as {@link #scan}, many at a time. */
    default void scanBlocks(Consumer<CellBlock> visitor) {
      throw new UnsupportedOperationException();
    }

    /** The keys of the columns, where the format declares them (CSV, Parquet); otherwise none. */
    default List<String> header() {
      return List.of();
    }

    /**
     * What each column's header says, by key, where its key does not say all of it: {@code margin
     * %} for the key {@code margin}.
     */
    default Map<String, String> headings() {
      return Map.of();
    }

    /** Whether {@code 1.234} may be a thousand and more, as in text that a spreadsheet saved. */
    default boolean hasLocalNumbers() {
      return !header().isEmpty();
    }

    /** The types that the file declares (Parquet), by key. Values are then in canonical text. */
    default Map<String, Type.PrimitiveType> types() {
      return Map.of();
    }

    /** What JSON says about further pages. Complete once the entries are scanned. */
    default Envelope envelope() {
      return Envelope.NONE;
    }
  }

  /** An OPML list of feeds. */
  record Subscriptions(List<String> urls) implements Document {}

  /** An HTML page that advertises a feed, or moves on to one. */
  record WebPage(String feedUrl) implements Document {}

  /**
   * What a feed says about itself and its archive. Addresses are absolute where there is a base.
   *
   * @param next RFC 5005 {@code next} or {@code prev-archive}, or JSON Feed's {@code next_url}
   * @param generator the generator's name and address, as one text
   * @param startIndex OpenSearch's {@code startIndex}, which Blogger sends
   * @param ttl how long an RSS feed says that it may be cached
   */
  record Links(
      @Nullable String self,
      @Nullable String next,
      @Nullable String generator,
      @Nullable Integer startIndex,
      Duration ttl) {}
}
