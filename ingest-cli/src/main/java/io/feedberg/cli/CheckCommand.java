package io.feedberg.cli;

import io.feedberg.admin.Check;
import io.feedberg.admin.Finding;
import io.feedberg.cli.output.CheckReport;
import io.feedberg.cli.output.JsonOutput;
import io.feedberg.config.CatalogSettings;
import io.feedberg.config.ConfigException;
import io.feedberg.config.Feed;
import io.feedberg.config.FeedsFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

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

  CheckCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  int run(CatalogSettings settings, FeedsFile file) {
    // The check is short, and has a scratch table to remove before it ends.
    invocation.onStop().accept(() -> terminal.note("Finishing, to leave no scratch table behind."));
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
    return report(findings);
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
