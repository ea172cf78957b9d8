package io.feedberg.parse;

import io.feedberg.config.FileLayout;
import io.feedberg.source.Payload;
import java.util.Locale;

/** What a document's name or content type says that it is. */
public enum Label {
  CSV(".csv", "/csv"),
  TSV(".tsv", "/tab-separated-values"),
  JSONL(".jsonl", "jsonl"),
  NDJSON(".ndjson", "ndjson"),
  JSON_FEED(".jsonfeed", "feed+json");

  private final String extension;
  private final String mediaType;

  Label(String extension, String mediaType) {
    this.extension = extension;
    this.mediaType = mediaType;
  }

  public boolean isOn(Text text) {
    Payload payload = text.payload();
    String contentType = payload.contentType();
    return payload.fileName().toLowerCase(Locale.ROOT).endsWith(extension)
        || (contentType != null && contentType.toLowerCase(Locale.ROOT).contains(mediaType));
  }

  public static boolean saysTable(Text text) {
    return text.feed().layout().describesCsv() || CSV.isOn(text) || TSV.isOn(text);
  }

  public static boolean saysJsonLines(Text text) {
    return text.feed().layout().format() == FileLayout.Format.JSONL
        || JSONL.isOn(text)
        || NDJSON.isOn(text);
  }
}
