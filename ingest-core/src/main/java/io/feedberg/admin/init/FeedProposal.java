package io.feedberg.admin.init;

import io.feedberg.config.Feed;
import io.feedberg.config.FeedException;
import io.feedberg.config.FileLayout;
import io.feedberg.config.Secrets;
import io.feedberg.parse.Document;
import io.feedberg.source.Sources;
import java.io.InputStream;
import java.time.Clock;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A feed that a person may start from.
 *
 * @param settings for the feeds file, but for its name, source, table and contract
 * @param contract the text of its file; null for posts, which need none
 * @param findings what the source showed, a sentence each
 */
public record FeedProposal(
    Map<String, Object> settings, @Nullable String contract, List<String> findings) {
  private static final Pattern ITEMS_ADVICE = Pattern.compile("try `items: (.+)`$");

  /**
   * Reads the feed's source.
   *
   * @throws FeedException if a run could not read it either
   */
  public static FeedProposal of(
      Feed feed, Map<String, String> environment, Map<String, String> storage, Clock clock) {
    try (Sources sources =
            new Sources(environment, storage, InputStream.nullInputStream(), clock, Runnable::run);
        SourceSample sample = new SourceSample(sources, Secrets.of(feed, environment))) {
      sample.fetch(feed);
      Map<String, Object> settings = new LinkedHashMap<>();
      Feed.Builder reading = feed.toBuilder().key(List.of("*")).contract(null);
      if (feed.layout().folderFields() == null && sample.hasFolderFields()) {
        reading.layout(layout -> layout.folderFields(true));
        settings.put("folder_fields", true);
      }
      if (!(open(sample, reading, settings) instanceof Document.Records)) {
        return new FeedProposal(
            Map.of(), null, List.of("It is a feed of posts, which needs no key and no contract."));
      }
      List<String> findings = new ArrayList<>();
      PagingProposal.of(sample, reading.build())
          .ifPresent(
              paging -> {
                settings.putAll(paging.settings());
                findings.add(paging.finding());
              });
      String contract =
          new RecordProposal(sample, reading.build(), settings, findings)
              .contract(LocalDate.now(clock));
      return new FeedProposal(settings, contract, findings);
    }
  }

  /** Follows the parser's advice on where the records are. */
  private static Document open(
      SourceSample sample, Feed.Builder feed, Map<String, Object> settings) {
    try {
      Document document = sample.open(sample.first(), feed.build());
      if (document instanceof Document.Records records) {
        records.scan(entry -> false);
      }
      return document;
    } catch (FeedException e) {
      String message = String.valueOf(e.getMessage());
      // A root such as <data> or <table> passes for HTML.
      boolean isXml =
          message.contains("to read it as records")
              || (message.contains("is HTML") && feed.build().source().endsWith(".xml"));
      if (isXml && feed.build().layout().format() == null) {
        return open(sample, feed.layout(layout -> layout.format(FileLayout.Format.XML)), settings);
      }
      Matcher advice = ITEMS_ADVICE.matcher(message);
      String items =
          advice.find() ? advice.group(1) : message.contains("the JSON is one object") ? "." : null;
      if (items == null || settings.putIfAbsent("items", items) != null) {
        throw e;
      }
      return open(sample, feed.items(items), settings);
    }
  }
}
