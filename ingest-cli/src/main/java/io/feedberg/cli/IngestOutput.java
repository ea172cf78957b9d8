package io.feedberg.cli;

import io.feedberg.catalog.CatalogLoader;
import io.feedberg.cli.output.JsonOutput;
import io.feedberg.cli.output.RunReport;
import io.feedberg.cli.output.Terminal;
import io.feedberg.config.CatalogSettings;
import io.feedberg.run.RunRecord;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Prints a run that has just ended. */
record IngestOutput(
    Terminal terminal, CatalogSettings settings, Set<CatalogSettings> tables, RunReport.Kind kind) {

  enum Format {
    TEXT,
    JSON
  }

  void print(RunRecord run, Format format) {
    RunReport report = new RunReport(terminal, run);
    report.warnings();
    String names = tables.stream().map(CatalogSettings::table).collect(Collectors.joining(", "));
    if (format == Format.JSON) {
      terminal.json(fields(run, names));
    } else if (run.schemaIdAfter() != null
        || run.tables().values().stream().anyMatch(each -> each.schemaIdAfter() != null)) {
      report.summary(names + " in " + CatalogLoader.of(settings).address(), kind);
    }
    terminal.flush();
  }

  private Map<String, @Nullable Object> fields(RunRecord run, String names) {
    Map<String, @Nullable Object> fields = JsonOutput.fields(run);
    fields.put("dry_run", kind == RunReport.Kind.DRY_RUN);
    fields.put("table", run.tables().isEmpty() ? names : null);
    if (kind == RunReport.Kind.DRY_RUN) {
      fields.put(
          "samples",
          run.samples().stream()
              .map(
                  sample ->
                      JsonOutput.object(
                          List.of("op", "feed", "id", "before", "after"),
                          List.of(
                              sample.op().name().toLowerCase(Locale.ROOT),
                              sample.feed(),
                              sample.id(),
                              sample.before(),
                              sample.after())))
              .toList());
    }
    return fields;
  }
}
