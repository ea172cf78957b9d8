package io.feedberg.poll;

import io.feedberg.config.Feed;
import io.feedberg.config.FeedException;
import io.feedberg.config.FeedNames;
import io.feedberg.conform.Conformed;
import io.feedberg.conform.Conformer;
import io.feedberg.drift.FieldStatistics;
import io.feedberg.parse.Document;
import io.feedberg.parse.Documents;
import io.feedberg.source.Download;
import java.time.Instant;

/** Takes one feed's documents through parsing and conforming to the intake. */
final class DocumentLoader {
  private final PollContext context;
  private final FeedTaskContext feedContext;

  /** What a download turned out to be. */
  sealed interface Result permits Page, NoEntries {}

  /** A list of feeds or a web page. Nothing was loaded. */
  record NoEntries(Document document) implements Result {}

  DocumentLoader(PollContext context, FeedTaskContext feedContext) {
    this.context = context;
    this.feedContext = feedContext;
  }

  /** The core is held while the intake blocks, so that finished documents cannot pile up. */
  Result load(Download download, Feed feed, String name, Instant fetched) {
    return context
        .parseLimiter()
        .use(
            () -> {
              Document document = Documents.parse(download.payload(feedContext.secrets()), feed);
              return document instanceof Document.Entries entries
                  ? stage(download, entries, feed, name, fetched)
                  : new NoEntries(document);
            });
  }

  private Page stage(
      Download download, Document.Entries entries, Feed feed, String name, Instant fetched) {
    if (entries instanceof Document.Records && isNameless()) {
      throw new FeedException(
          "it holds records, and later files must land in the same feed:"
              + " give it a name with --name, or `name` in the feeds file");
    }
    DocumentSink.Staging staging = feedContext.open();
    PageFingerprint shown = new PageFingerprint();
    Conformed conformed =
        Conformer.conform(
            entries,
            feed,
            context.settings().window(),
            entries instanceof Document.Posts ? shown.watching(staging) : staging);
    staging.accept(feedContext.task().name(), name, conformed.schema(), fetched);
    feedContext.countFiltered(conformed.filtered());
    conformed.notes().forEach(feedContext::note);
    return new Page(download, links(entries, download), conformed, shown, fetched);
  }

  /** A JSON API has no deltas under other addresses, so its URL is name enough. */
  private boolean isNameless() {
    FeedTask task = feedContext.task();
    return task.origin() != FeedTask.Origin.CONFIGURED
        || (!task.host().isEmpty()
            && task.feed().items() == null
            && task.name().equals(FeedNames.ofUrl(task.feed().source())));
  }

  private Document.Links links(Document.Entries entries, Download download) {
    if (entries instanceof Document.Posts posts) {
      return posts.links();
    }
    Document.Records records = (Document.Records) entries;
    String next = records.next() != null ? records.next() : download.nextLink();
    if (next == null && records.overlookedNext() != null && download.address() != null) {
      feedContext.note("it seems to have more pages; try `next: " + records.overlookedNext() + "`");
    }
    return new Document.Links(null, next, null, null);
  }

  void observeDrift(Page page) {
    if (feedContext.isPlainPoll()) {
      var observed =
          FieldStatistics.parse(feedContext.statistics())
              .observe(feedContext.task().name(), page.conformed().counts());
      feedContext.observe(observed.next().toJson(), observed.drift());
    }
  }
}
