package io.feedberg.cli;

import io.feedberg.alert.Notifier;
import io.feedberg.cli.output.ProgressLine;
import io.feedberg.cli.output.RunReport;
import io.feedberg.config.CatalogSettings;
import io.feedberg.config.Feed;
import io.feedberg.config.FeedTables;
import io.feedberg.config.FeedsFile;
import io.feedberg.config.Secrets;
import io.feedberg.config.Times;
import io.feedberg.run.Ingest;
import io.feedberg.run.RunRecord;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "ingest",
    header = "Merge feeds and record files into the table.",
    description = {
      "New entries are inserted, edited ones are updated, and new fields become columns.",
      "T is a date (UTC), an ISO instant, or an age such as 30d.",
      "",
      "Exit codes: 0 done; 1 the run failed, or every feed did; 2 bad usage or configuration; 3 some feeds failed and the others are committed; 4 drift, with --fail-on-drift."
    },
    footer = {
      "  feedberg ingest https://github.blog/engineering/feed/",
      "  feedberg ingest --since 2024-01-01 https://github.blog/engineering/feed/",
      "  feedberg ingest --name stock --key sku --published date main.csv",
      "  feedberg ingest -c feeds.yaml --deadline 4m --max-failed 5%%"
    })
final class IngestCommand extends TableCommand {
  private static final int ARGUMENTS_LOGGED = 40;

  private enum EngineName {
    LOCAL,
    SPARK
  }

  @Mixin private final FeedOptions chosen = new FeedOptions();

  @Option(
      names = "--since",
      order = 4,
      paramLabel = "T",
      description = "Keep entries published at or after T, and walk archives back to it.")
  private @Nullable String since;

  @Option(
      names = "--until",
      order = 5,
      paramLabel = "T",
      description = "Keep entries published before T.")
  private @Nullable String until;

  @Option(
      names = "--dry-run",
      order = 6,
      description = "Show what would change, and write nothing.")
  private boolean dryRun;

  @Option(
      names = "--engine",
      order = 7,
      paramLabel = "local|spark",
      description = "Where the work is done, local by default. (FEEDBERG_ENGINE)")
  private @Nullable String engine;

  @Option(
      names = "--deadline",
      order = 8,
      paramLabel = "TIME",
      description =
          "Defer the feeds that are not read by then, and commit the rest. (FEEDBERG_DEADLINE)")
  private @Nullable String deadline;

  @Option(
      names = "--max-failed",
      order = 9,
      paramLabel = "N|N%",
      description =
          "Exit 0 with up to this many failed feeds, unless one is required or broke its contract. (FEEDBERG_MAX_FAILED)")
  private @Nullable String maxFailed;

  @Option(
      names = "--fail-on-drift",
      order = 10,
      description = "Exit 4 if a feed's fields have drifted.")
  private boolean failOnDrift;

  @Option(
      names = "--metrics-file",
      order = 11,
      paramLabel = "PATH",
      description = "Write Prometheus metrics to this file. (FEEDBERG_METRICS_FILE)")
  private @Nullable String metricsFile;

  @Option(
      names = "--pushgateway",
      order = 12,
      paramLabel = "URL",
      description = "Push Prometheus metrics to this Pushgateway. (FEEDBERG_PUSHGATEWAY)")
  private @Nullable String pushgateway;

  @Option(
      names = "--reload",
      order = 13,
      description = "Read all that the sources still have again, each file at its old rank.")
  private boolean reload;

  @Option(names = "--force", order = 14, description = "Let through what a guard would refuse.")
  private boolean force;

  IngestCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  int run(CatalogSettings settings, FeedsFile file) {
    Tolerance tolerance =
        Tolerance.parse(Objects.requireNonNullElse(setting(maxFailed, "MAX_FAILED", null), "0"));
    String limit = setting(deadline, "DEADLINE", null);
    List<Feed> feeds = chosen.feeds(file);
    Metrics metrics = metrics();
    Notifier notifier =
        dryRun || file.webhooks().isEmpty()
            ? null
            : new Notifier(file.webhooks(), invocation.environment());
    terminal.hide(Secrets.of(settings, feeds, invocation.environment()));
    Ingest ingest =
        Ingest.into(settings)
            .feeds(feeds)
            .window(window(since, until))
            .deadline(limit == null ? null : Times.duration(limit))
            .arguments(loggedArguments())
            .environment(invocation.environment())
            .clock(invocation.clock());
    if (choice("--engine", setting(engine, "ENGINE", "local"), EngineName.class)
        == EngineName.SPARK) {
      ingest.engine(SparkSupport.load().engine());
    }
    if (dryRun) {
      ingest.dryRun();
    }
    if (reload) {
      ingest.reload();
    }
    if (force) {
      ingest.force();
    }
    invocation.onStop().accept(ingest::stop);

    RunRecord run;
    try (ProgressLine progress = new ProgressLine(terminal)) {
      run = ingest.progress(progress).run();
    }
    int status = exitCode(run, tolerance);
    if (metrics != null && !dryRun) {
      boolean succeeded = status == Exit.OK || status == Exit.DRIFT;
      metrics.publish(new Gauges(settings.table(), run), succeeded ? run.finishedAt() : null);
    }
    Set<CatalogSettings> tables = FeedTables.of(settings, feeds, invocation.environment()).keySet();
    try {
      new IngestOutput(
              terminal, settings, tables, dryRun ? RunReport.Kind.DRY_RUN : RunReport.Kind.REAL)
          .print(run, json ? IngestOutput.Format.JSON : IngestOutput.Format.TEXT);
    } finally {
      if (notifier != null) {
        notifier.tell(run, tables).join();
      }
    }
    return status;
  }

  private @Nullable Metrics metrics() {
    String path = setting(metricsFile, "METRICS_FILE", null);
    String url = setting(pushgateway, "PUSHGATEWAY", null);
    return path == null && url == null
        ? null
        : new Metrics(
            terminal,
            path == null ? null : new MetricsFile(Path.of(path)),
            url == null ? null : Pushgateway.at(url));
  }

  private List<String> loggedArguments() {
    List<String> all = invocation.arguments();
    if (all.size() <= ARGUMENTS_LOGGED) {
      return all;
    }
    List<String> sources = chosen.sources;
    Set<String> left = new HashSet<>(sources.subList(Math.min(sources.size(), 3), sources.size()));
    return Stream.concat(
            all.stream().filter(argument -> !left.contains(argument)),
            Stream.of("(and " + left.size() + " more sources)"))
        .toList();
  }

  private int exitCode(RunRecord run, Tolerance tolerance) {
    return switch (run.status()) {
      case INTERRUPTED -> Exit.STOPPED;
      case FAILED -> Exit.FAILED;
      default ->
          !tolerance.excuses(run)
              ? Exit.SOME_FEEDS_FAILED
              : failOnDrift && !run.drift().isEmpty() ? Exit.DRIFT : Exit.OK;
    };
  }
}
