package io.feedberg.run;

import io.feedberg.catalog.CatalogLoader;
import io.feedberg.config.CatalogSettings;
import io.feedberg.config.Feed;
import io.feedberg.config.FeedNames;
import io.feedberg.config.FeedTables;
import io.feedberg.config.Secrets;
import io.feedberg.config.Variables;
import io.feedberg.config.Window;
import io.feedberg.poll.Cancellation;
import io.feedberg.poll.PollSettings;
import io.feedberg.state.ReadOptions;
import io.feedberg.table.RunIds;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The library's entry point: one run that brings tables in step with some feeds.
 *
 * <pre>{@code
 * RunRecord run =
 *     Ingest.into(CatalogSettings.embedded("warehouse"))
 *         .feeds(List.of(Feed.from("https://github.blog/engineering/feed/").build()))
 *         .run();
 * }</pre>
 */
public final class Ingest {
  private final CatalogSettings catalog;
  private final Cancellation stop = new Cancellation();
  private List<Feed> feeds = List.of();
  private Window window = Window.ALL;
  private @Nullable Duration deadline;
  private boolean dryRun;
  private boolean reload;
  private boolean force;
  private Engine engine = new LocalEngine();
  private Progress progress = Progress.SILENT;
  private List<String> arguments = List.of();
  private Map<String, String> environment = System.getenv();
  private @Nullable WatchState watch;
  private Clock clock = Clock.systemUTC();

  private Ingest(CatalogSettings catalog) {
    this.catalog = catalog;
  }

  public static Ingest into(CatalogSettings catalog) {
    return new Ingest(catalog);
  }

  public Ingest feeds(List<Feed> value) {
    feeds = List.copyOf(value);
    return this;
  }

  /** Keeps only entries published in this window, and walks archives back to its start. */
  public Ingest window(Window value) {
    window = value;
    return this;
  }

  /** Defers the feeds that are not read this long after the start. */
  public Ingest deadline(@Nullable Duration value) {
    deadline = value;
    return this;
  }

  /** Finds out what the run would do, and writes nothing. */
  public Ingest dryRun() {
    dryRun = true;
    return this;
  }

  /** Reads all that the sources still have, each file at its old rank. */
  public Ingest reload() {
    reload = true;
    return this;
  }

  /** Lets through what a guard would refuse, and polls feeds that are not due. */
  public Ingest force() {
    force = true;
    return this;
  }

  public Ingest engine(Engine value) {
    engine = value;
    return this;
  }

  public Ingest progress(Progress value) {
    progress = value;
    return this;
  }

  /** What the run log shows as the command line. Secrets in it are masked. */
  public Ingest arguments(List<String> value) {
    arguments = List.copyOf(value);
    return this;
  }

  /** The variables for {@code ${VAR}} and for proxies, in place of the process's own. */
  public Ingest environment(Map<String, String> value) {
    environment = Map.copyOf(value);
    return this;
  }

  public Ingest clock(Clock value) {
    clock = value;
    return this;
  }

  /** For a run that one process repeats: it goes unrecorded if it finds nothing new. */
  public Ingest watching(WatchState value) {
    watch = value;
    return this;
  }

  /**
   * Each table that the run would fill, with its feeds.
   *
   * @throws io.feedberg.config.ConfigException for settings that are wrong
   */
  public Map<CatalogSettings, List<Feed>> tables() {
    List<Feed> named =
        FeedNames.resolve(
            force
                ? feeds.stream().map(feed -> feed.toBuilder().every(null).build()).toList()
                : feeds);
    named.forEach(this::checkVariables);
    Map<CatalogSettings, List<Feed>> tables = FeedTables.of(catalog, named, environment);
    tables.keySet().forEach(CatalogLoader::of);
    return tables;
  }

  /**
   * Does the run. A failure of a feed, the catalog or the storage is in the record, not thrown.
   *
   * @throws io.feedberg.config.ConfigException for settings that are wrong, before anything is done
   */
  public RunRecord run() {
    Instant start = clock.instant().truncatedTo(ChronoUnit.MICROS);
    PollSettings polling =
        new PollSettings(
            new ReadOptions(window, reload),
            deadline == null ? null : start.plus(deadline),
            environment,
            catalog.storageProperties());
    Secrets secrets = Secrets.of(catalog, feeds, environment);
    List<Map.Entry<CatalogSettings, List<Feed>>> tables = new ArrayList<>(tables().entrySet());
    if (deadline != null) {
      // The last table is not always the one that the deadline cuts short.
      Collections.shuffle(tables);
    }
    String runId = RunIds.at(start);
    Map<String, RunRecord> records = new LinkedHashMap<>();
    for (Map.Entry<CatalogSettings, List<Feed>> table : tables) {
      RunRequest request =
          new RunRequest(
              runId,
              start,
              table.getKey(),
              table.getValue(),
              polling,
              dryRun,
              force,
              arguments,
              secrets,
              clock,
              progress,
              stop,
              watch);
      records.put(table.getKey().table(), new IngestRun(request, engine).run());
    }
    return TableRuns.combine(records);
  }

  /** Asks the run to end soon. It may be called from any thread, such as a shutdown hook. */
  public void stop() {
    stop.request();
  }

  private void checkVariables(Feed feed) {
    feed.variables().forEach(name -> Variables.value(name, environment));
  }
}
