package io.feedberg.cli;

import io.feedberg.cli.output.RunReport;
import io.feedberg.config.CatalogSettings;
import io.feedberg.config.ConfigException;
import io.feedberg.config.Every;
import io.feedberg.config.FeedsFile;
import io.feedberg.config.Times;
import io.feedberg.run.RunRecord;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "watch",
    header = "Stay running, and ingest each feed when it is due.",
    description = {
      "It reloads the feeds file when that changes, and outlives a catalog that is away. Runs that find nothing new are not logged.",
      "",
      "Exit codes: 0 stopped by SIGTERM or Ctrl-C; 2 bad usage or configuration at the start."
    },
    footer = {"  feedberg watch -c feeds.yaml", "  feedberg watch -c feeds.yaml --listen 9464"})
final class WatchCommand extends TableCommand {
  @Option(
      names = "--every",
      order = 1,
      paramLabel = "TIME|auto",
      description = "For feeds that have no `every`, 5m by default. (FEEDBERG_EVERY)")
  private @Nullable String every;

  @Option(
      names = "--listen",
      order = 2,
      paramLabel = "[HOST:]PORT",
      description =
          "Serve the report, /metrics and /healthz, on loopback unless a host is given. (FEEDBERG_LISTEN)")
  private @Nullable String listen;

  @Option(
      names = "--deadline",
      order = 3,
      paramLabel = "TIME",
      description =
          "End each run by then, and defer the feeds that are not read. (FEEDBERG_DEADLINE)")
  private @Nullable String deadline;

  WatchCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  int run(CatalogSettings settings, FeedsFile file) {
    Path path = configFile();
    if (path == null) {
      throw new ConfigException("nothing to watch: give a feeds file with -c");
    }
    Every usual = Every.parse(Objects.requireNonNullElse(setting(every, "EVERY", null), "5m"));
    String limit = setting(deadline, "DEADLINE", null);
    Duration runLimit = limit == null ? null : Times.duration(limit);
    FeedsFileReloader plans =
        new FeedsFileReloader(
            path,
            file,
            read -> WatchPlan.of(settings(read), read, usual, invocation.environment()),
            invocation);
    WatchStatus status = new WatchStatus(plans, invocation.clock(), runLimit);
    WatchLoop loop = new WatchLoop(invocation, plans, status, runLimit, this::report);
    invocation.onStop().accept(loop::stop);
    String address = setting(listen, "LISTEN", null);
    try (StatusServer server = address == null ? null : new StatusServer(address, status)) {
      terminal.note("Watching " + path + (server == null ? "" : ", and serving " + server.url()));
      loop.run();
    }
    return Exit.OK;
  }

  private void report(RunRecord run, WatchPlan plan) {
    new IngestOutput(terminal, plan.settings(), plan.tables(), RunReport.Kind.REAL)
        .print(run, json ? IngestOutput.Format.JSON : IngestOutput.Format.TEXT);
  }
}
