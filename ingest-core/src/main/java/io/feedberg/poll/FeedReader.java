package io.feedberg.poll;

import io.feedberg.config.Every;
import io.feedberg.config.Feed;
import io.feedberg.config.FeedException;
import io.feedberg.parse.Document;
import io.feedberg.source.Archives;
import io.feedberg.source.Download;
import io.feedberg.source.Location;
import io.feedberg.source.SourceFile;
import io.feedberg.source.Validators;
import io.feedberg.source.file.Pipe;
import io.feedberg.source.http.Address;
import io.feedberg.state.Arrival;
import io.feedberg.state.FeedState.Seen;
import io.feedberg.state.FileName;
import io.feedberg.state.ReadPolicy;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads one feed, from finding its source to its outcome. */
final class FeedReader implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(FeedReader.class);

  private final PollContext context;
  private final FeedTaskContext feedContext;
  private final Consumer<List<FeedTask>> furtherTasks;
  private final @Nullable Consumer<FolderListing> folders;
  private final Feed feed;
  private final ReadPolicy policy;
  private final Seen recalled;
  private Runnable ending;

  /**
   * Prepares to read.
   *
   * @param folders takes over a folder of several files; null if it is to be read here
   */
  FeedReader(
      PollContext context,
      FeedTaskContext feedContext,
      Consumer<List<FeedTask>> furtherTasks,
      @Nullable Consumer<FolderListing> folders) {
    this.folders = folders;
    this.context = context;
    this.feedContext = feedContext;
    this.furtherTasks = furtherTasks;
    this.feed = feedContext.task().feed();
    this.policy = feedContext.policy();
    this.recalled = policy.cached();
    this.ending = feedContext::finish;
  }

  @Override
  public void run() {
    try {
      read(feedContext.task().location().get());
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
      feedContext.fail("", e);
      LOG.debug("{} failed at {}", feedContext.task().name(), List.of(e.getStackTrace()));
    }
    ending.run();
  }

  private void read(Location location) {
    if (location instanceof Location.Folder folder) {
      readFolder(folder.files());
    } else if (location instanceof Location.OneFile one && Archives.isZip(one.file())) {
      readFolder(List.of(one.file()));
    } else if (location instanceof Location.OneFile one) {
      readFile(one.file());
    } else if (policy.isBackingOff(context.clock().instant())) {
      ending = feedContext::finishWaiting;
    } else {
      readUrl((Address) location);
    }
  }

  private void readFolder(List<SourceFile> files) {
    FolderReader reader = new FolderReader(context, feedContext);
    if (folders != null
        && feedContext.task().origin() == FeedTask.Origin.CONFIGURED
        && files.stream().noneMatch(Pipe.class::isInstance)) {
      reader.readOrHandOver(files, folders);
    } else {
      reader.read(files);
    }
  }

  private void readFile(SourceFile file) {
    if (policy.isUnchanged(file)) {
      return;
    }
    Instant fetched = context.clock().instant();
    try (Download download = file.read()) {
      take(download, new Visit(fetched, file.validators(), Instant.EPOCH, file, null));
    } catch (UnfinishedFile e) {
      feedContext.leaveForLater(e.note(file.name()));
    } catch (FeedException e) {
      feedContext.fail(feedContext.task().name().equals(file.name()) ? "" : file.name(), e);
    }
  }

  private void readUrl(Address address) {
    Instant now = context.clock().instant();
    Validators known = policy.validators(now);
    Instant fullyFetched = known.isEmpty() ? null : recalled.fullyFetched();
    ApiRead api = new ApiRead(context, feedContext, address);
    Optional<Download> changed = api.fetchIfChanged(known);
    if (changed.isPresent()) {
      try (Download download = changed.get()) {
        Instant since = fullyFetched == null ? now.truncatedTo(ChronoUnit.SECONDS) : fullyFetched;
        take(download, new Visit(now, download.validators(), since, null, api));
      }
    }
  }

  private void take(Download download, Visit visit) {
    Optional<Document> other = takeEntries(download, visit);
    if (other.orElse(null) instanceof Document.Subscriptions list) {
      furtherTasks.accept(Subscriptions.tasks(list.urls(), download, feedContext));
      ending = feedContext::finishList;
    } else if (other.orElse(null) instanceof Document.WebPage page) {
      takeAdvertised(download.follow(page.feedUrl()));
    }
  }

  /** The validators would go to the page and not to its feed, so only the hash is kept. */
  private void takeAdvertised(Address address) {
    ApiRead api = new ApiRead(context, feedContext, address);
    Visit visit = new Visit(context.clock().instant(), Validators.NONE, Instant.EPOCH, null, api);
    try (Download download = api.fetchIfChanged(Validators.NONE).orElseThrow()) {
      if (takeEntries(download, visit).isPresent()) {
        throw new FeedException("it is no feed either");
      }
    } catch (FeedException e) {
      feedContext.fail("the feed that this HTML page advertises", e);
    }
  }

  /** Loads the document unless it is known, or returns it if it is not one of entries. */
  private Optional<Document> takeEntries(Download download, Visit visit) {
    if (policy.isUnchanged(download)) {
      remember(download, visit, recalled.recent());
      return Optional.empty();
    }
    if (takeMembers(download, visit)) {
      return Optional.empty();
    }
    String name = download.payload(feedContext.secrets()).fileName();
    SourceFile file = visit.file();
    Arrival arrival =
        policy.arrival(
            FileName.of(name.isEmpty() ? feedContext.task().name() : name),
            Arrival.Via.SOURCE,
            download.hash(),
            file == null ? visit.at() : file.modified(),
            visit.at());
    if (download.nextLink() == null && policy.judge(arrival) != ReadPolicy.Verdict.READ) {
      remember(download, visit, recalled.recent());
      return Optional.empty();
    }
    DocumentLoader loader = new DocumentLoader(context, feedContext, arrival, file, visit.api());
    boolean isIncremental = visit.api() != null && feed.api().incremental() != null;
    DocumentLoader.Result result =
        loader.load(download, isIncremental ? feed.withoutMinimum() : feed, name, visit.at());
    if (result instanceof DocumentLoader.NoEntries other) {
      return Optional.of(other.document());
    }
    Page first = (Page) result;
    if (Every.AUTO.equals(feed.every()) && policy.usesCache()) {
      feedContext.learnPace(first.pace());
    }
    if (!isIncremental || first.conformed().entries() > 0) {
      loader.observeDrift(first);
    }
    // The table now holds neither the old content nor, until the walk ends, all of the new.
    feedContext.remember(
        () -> new Seen(recalled.settings(), null, null, List.of(), null, recalled.recent()));
    if (readOn(first, loader, visit.api()) == PaginationPolicy.Coverage.BY_FIRST_PAGE) {
      String shown = first.shown().newest();
      remember(download, visit, shown.isEmpty() ? recalled.recent() : shown);
    }
    return Optional.empty();
  }

  private PaginationPolicy.Coverage readOn(
      Page first, DocumentLoader loader, @Nullable ApiRead api) {
    if (first.holdsPosts()) {
      return new PaginationPolicy(context, feedContext, loader, first).walk();
    } else if (api == null || api.isOneDocument()) {
      return PaginationPolicy.Coverage.BY_FIRST_PAGE;
    }
    api.readToEnd(loader);
    return PaginationPolicy.Coverage.NOT_BY_FIRST_PAGE;
  }

  /** Loads the download as a folder, if it is a ZIP file. */
  private boolean takeMembers(Download download, Visit visit) {
    try (Archives archives = new Archives()) {
      Optional<List<SourceFile>> members =
          archives.members(download, feed, feedContext.secrets(), visit.at());
      if (members.isPresent() && new FolderReader(context, feedContext).read(members.get())) {
        remember(download, visit, "");
      }
      return members.isPresent();
    }
  }

  private void remember(Download download, Visit visit, String recent) {
    Validators validators = visit.validators();
    Seen seen =
        new Seen(
            recalled.settings(),
            validators.etag(),
            validators.lastModified(),
            List.of(download.hash()),
            validators.isEmpty() ? null : visit.fullyFetched(),
            recent);
    feedContext.remember(() -> seen);
  }

  /** When a document was asked for, and what may spare the next poll from reading it. */
  private record Visit(
      Instant at,
      Validators validators,
      Instant fullyFetched,
      @Nullable SourceFile file,
      @Nullable ApiRead api) {}
}
