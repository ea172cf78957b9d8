package io.feedberg.parse;

import io.feedberg.config.Feed;
import io.feedberg.parse.posts.JsonFeeds;
import io.feedberg.parse.posts.XmlFeeds;
import io.feedberg.parse.records.CsvRecords;
import io.feedberg.parse.records.JsonOutline;
import io.feedberg.parse.records.ParquetRecords;
import io.feedberg.parse.records.Workbooks;
import io.feedberg.parse.records.XmlRecords;
import io.feedberg.source.Payload;

/** The one way from bytes to a document, whatever their format. */
public final class Documents {
  private Documents() {}

  /**
   * Opens a payload. Its entries are read when they are scanned.
   *
   * @throws io.feedberg.config.FeedException if it is in no format that feedberg reads
   */
  public static Document parse(Payload payload, Feed feed) {
    Document document = open(Text.of(payload, feed));
    return document instanceof Document.Records records
        ? AmendedRecords.of(records, payload, feed)
        : document;
  }

  private static Document open(Text text) {
    return switch (Format.of(text)) {
      case MARKUP -> XmlRecords.areWanted(text) ? new XmlRecords(text) : XmlFeeds.parse(text);
      case XML -> new XmlRecords(text);
      case JSON -> {
        JsonOutline outline = JsonOutline.of(text);
        yield outline.isJsonFeed() ? JsonFeeds.parse(text) : outline.records();
      }
      case CSV -> CsvRecords.open(text);
      case PARQUET -> ParquetRecords.open(text.payload());
      case WORKBOOK -> Workbooks.open(text.payload(), text.feed());
    };
  }
}
