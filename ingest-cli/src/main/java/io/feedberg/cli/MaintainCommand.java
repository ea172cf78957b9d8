package io.feedberg.cli;

import io.feedberg.admin.Maintenance;
import io.feedberg.cli.output.RowPrinter;
import io.feedberg.config.CatalogSettings;
import io.feedberg.config.FeedsFile;
import io.feedberg.maintenance.TableMaintenance;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "maintain",
    header = "Compact files, expire snapshots and remove orphan files.",
    description =
        "It never changes a row, and is safe beside a running ingest, which does the first two by itself when they are due. Orphans are removed after three days.",
    footer = "  feedberg maintain --dry-run")
final class MaintainCommand extends FeedTablesCommand {
  @Option(
      names = "--dry-run",
      order = 1,
      description = "Show what there is to do, and do none of it.")
  private boolean dryRun;

  MaintainCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  int run(CatalogSettings settings, FeedsFile file) {
    List<TableMaintenance.Report> reports = new ArrayList<>();
    forEachTable(
        settings,
        file,
        tables -> {
          Maintenance maintenance = new Maintenance(tables, invocation.clock());
          reports.addAll(dryRun ? maintenance.dryRun() : maintenance.run());
        });
    List<String> names =
        List.of(
            "table",
            "files_compacted",
            "manifests_joined",
            "snapshots_expired",
            "orphans_removed",
            "orphans_kept");

    RowPrinter printer =
        RowPrinter.of(json ? RowPrinter.Format.JSON : RowPrinter.Format.TABLE, terminal, names)
            .sparing("orphans_kept", "manifests_joined");
    reports.forEach(
        report ->
            printer.print(
                List.of(
                    report.table(),
                    report.filesCompacted(),
                    report.manifestsJoined(),
                    report.snapshotsExpired(),
                    report.orphansRemoved(),
                    report.orphansKept())));
    printer.finish();
    if (dryRun) {
      terminal.note("This was a dry run: nothing has changed.");
    }
    return Exit.OK;
  }
}
