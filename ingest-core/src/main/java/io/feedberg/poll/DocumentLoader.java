package io.feedberg.poll;

import io.feedberg.config.Feed;
import io.feedberg.config.FeedException;
import io.feedberg.config.FeedNames;
import io.feedberg.conform.Conformed;
import io.feedberg.conform.Conformer;
import io.feedberg.conform.Occurrences;
import io.feedberg.parse.Document;
import io.feedberg.parse.Documents;
import io.feedberg.source.Download;
import io.feedberg.source.SourceFile;
import io.feedberg.state.Arrival;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Takes one file, or the pages of one address, through parsing and conforming to the sink. */
final class DocumentLoader {
  private final PollContext context;
  private final FeedTaskContext feedContext;
  private final @Nullable SourceFile file;
  private final @Nullable ApiRead api;
  private final Occurrences occurrences = new Occurrences();
  private Arrival arrival;

  /** What a download turned out to be. */
  sealed interface Result permits Page, NoEntries {}

  /** A list of feeds or a web page. Nothing was loaded. */
  record NoEntries(Document document) implements Result {}

  /**
   * Prepares to load one arrival.
   *
   * @param file null for an address
   * @param api null for a file
   * @throws UnfinishedFile here or from {@link #load}, if the file may still be being written
   */
  DocumentLoader(
      PollContext context,
      FeedTaskContext feedContext,
      Arrival arrival,
      @Nullable SourceFile file,
      @Nullable ApiRead api) {
    this.file = file;
    this.api = api;
    this.arrival = file != null && file.endsMidLine() ? arrival.endingMidLine() : arrival;
    // The members of a ZIP file that was downloaded are whole.
    if (file != null && feedContext.task().host().isEmpty()) {
      feedContext
          .policy()
          .reasonToWait(file, this.arrival, context.clock().instant())
          .ifPresent(
              reason -> {
                throw new UnfinishedFile(reason);
              });
    }
    this.context = context;
    this.feedContext = feedContext;
  }

  /** The core is held while the sink blocks, so that finished documents cannot pile up. */
  Result load(Download download, Feed feed, String name, Instant fetched) {
    return context
        .parseLimiter()
        .use(
            () -> {
              try {
                Document document = Documents.parse(download.payload(feedContext.secrets()), feed);
                return document instanceof Document.Entries entries
                    ? stage(download, entries, feed, name, fetched)
                    : new NoEntries(document);
              } catch (FeedException e) {
                requireUnchanged();
                throw e;
              }
            });
  }

  private void requireUnchanged() {
    if (file != null && file.hasChanged()) {
      throw new UnfinishedFile("it is still being written");
    }
  }

  private Page stage(
      Download download, Document.Entries entries, Feed feed, String name, Instant fetched) {
    if (entries instanceof Document.Records && isNameless()) {
      throw new FeedException(
          "it holds records, and later files must land in the same feed:"
              + " give it a name with --name, or `name` in the feeds file");
    }
    FeedTaskContext.GatedStaging staging = feedContext.open();
    PageFingerprint shown = new PageFingerprint();
    Conformed conformed =
        Conformer.conform(
            entries,
            feed,
            context.settings().window(),
            entries instanceof Document.Posts ? shown.watching(staging) : staging,
            occurrences);
    requireUnchanged();
    Page page = new Page(download, links(entries), conformed, shown, fetched);
    if (api != null && entries instanceof Document.Records records) {
      if (!api.admit(download, records, conformed.entries())) {
        return page;
      }
      // What a further page holds is part of the content, so the first alone never proves it known.
      arrival = api.isOneDocument() ? arrival : arrival.plus(download.hash());
    }
    boolean isDelivery = entries instanceof Document.Records || arrival.isInFolder();
    staging.accept(name, isDelivery ? arrival : null, conformed.schema(), fetched);
    feedContext.countFiltered(conformed.filtered());
    conformed.notes().forEach(feedContext::note);
    return page;
  }

  /** With the pages so far. */
  Arrival arrival() {
    return arrival;
  }

  /** A JSON API has no deltas under other addresses, so its URL is name enough. */
  private boolean isNameless() {
    FeedTask task = feedContext.task();
    return task.origin() != FeedTask.Origin.CONFIGURED
        || (!task.host().isEmpty()
            && task.feed().items() == null
            && task.name().equals(FeedNames.ofUrl(task.feed().source())));
  }

  private static Document.Links links(Document.Entries entries) {
    return entries instanceof Document.Posts posts
        ? posts.links()
        : new Document.Links(null, null, null, null, Duration.ZERO);
  }

  void observeDrift(Page page) {
    feedContext.observeDrift(
        page.conformed().counts(), file != null && !page.holdsPosts() ? arrival.path() : null);
  }
}
