package io.feedberg.cli;

import io.feedberg.admin.Check;
import io.feedberg.admin.Finding;
import io.feedberg.alert.Notifier;
import io.feedberg.cli.output.CheckReport;
import io.feedberg.cli.output.JsonOutput;
import io.feedberg.config.CatalogSettings;
import io.feedberg.config.ConfigException;
import io.feedberg.config.Feed;
import io.feedberg.config.FeedsFile;
import io.feedberg.config.Webhook;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "check",
    header = "Try the configuration, catalog and storage; say what to mend.",
    description = {
      "It fetches no feed and creates none of the real tables. On a scratch table, which it removes, it tests that the catalog refuses a stale commit.",
      "",
      "Exit codes: 0 all is well; 1 a check failed; 2 bad usage or configuration."
    },
    footer = "  feedberg check -c feeds.yaml")
final class CheckCommand extends FeedTablesCommand {

  @Option(names = "--notify", order = 1, description = "Send each webhook a test message.")
  private boolean notify;

  CheckCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  int run(CatalogSettings settings, FeedsFile file) {
    // The check is short, and has a scratch table to remove before it ends.
    invocation.onStop().accept(() -> terminal.note("Finishing, to leave no scratch table behind."));
    Notifier notifier = new Notifier(file.webhooks(), invocation.environment());
    List<Finding> findings = new ArrayList<>();
    Map<CatalogSettings, List<Feed>> tables = tablesWithFeeds(settings, file);
    tables.forEach(
        (table, feeds) ->
            Check.of(table, feeds, invocation.environment()).stream()
                .map(
                    found ->
                        tables.size() == 1
                            ? found
                            : new Finding(
                                found.check(),
                                found.status(),
                                table.table() + ": " + found.detail(),
                                found.advice()))
                .forEach(findings::add));
    file.webhooks().forEach(webhook -> findings.add(check(webhook, notifier)));
    return report(findings);
  }

  private Finding check(Webhook webhook, Notifier notifier) {
    if (!notify) {
      return new Finding(
          "notify", Finding.Status.OK, webhook + " is set; --notify sends it a test message", null);
    }
    return notifier
        .test(webhook)
        .map(
            why ->
                new Finding(
                    "notify",
                    Finding.Status.FAILED,
                    webhook + ": " + why,
                    "check its URL, and that this machine may reach it"))
        .orElse(new Finding("notify", Finding.Status.OK, webhook + " took a test message", null));
  }

  @Override
  int refuse(ConfigException problem) {
    Finding finding =
        Finding.invalid("settings", problem, "correct that, and check again for the rest");
    return report(List.of(finding.masked(terminal.secrets())));
  }

  private int report(List<Finding> findings) {
    int status =
        has(findings, Finding.Status.INVALID)
            ? Exit.USAGE
            : has(findings, Finding.Status.FAILED) ? Exit.FAILED : Exit.OK;
    if (json) {
      terminal.json(
          JsonOutput.object(
              List.of("ok", "checks"),
              List.of(status == Exit.OK, findings.stream().map(CheckCommand::fields).toList())));
    } else {
      new CheckReport(terminal, findings).print();
    }
    return status;
  }

  private static Map<String, @Nullable Object> fields(Finding finding) {
    return JsonOutput.object(
        List.of("check", "status", "detail", "advice"),
        Arrays.asList(
            finding.check(),
            finding.status().name().toLowerCase(Locale.ROOT),
            finding.detail(),
            finding.advice()));
  }

  private static boolean has(List<Finding> findings, Finding.Status status) {
    return findings.stream().anyMatch(finding -> finding.status() == status);
  }
}
