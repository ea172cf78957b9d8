package io.feedberg.admin;

import io.feedberg.alert.AlertTable;
import io.feedberg.changelog.ChangeLog;
import io.feedberg.maintenance.TableMaintenance;
import io.feedberg.runlog.RejectTable;
import io.feedberg.runlog.RunLog;
import io.feedberg.state.FeedStateTable;
import io.feedberg.table.IngestTables;
import io.feedberg.table.RunIds;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.Table;

/** The maintenance of an entries table and those beside it, on demand. */
public final class Maintenance {
  private final IngestTables tables;
  private final Clock clock;

  public Maintenance(IngestTables tables, Clock clock) {
    this.tables = tables;
    this.clock = clock;
  }

  public List<TableMaintenance.Report> run() {
    // A dead run's snapshot may be about to expire, and is the only trace of it.
    new RunLog(tables).write(List.of(), tables.existingEntries());
    // Until they are appended, its changes look like orphans.
    new ChangeLog(tables).append(tables.existingEntries());
    new ChangeLog(tables).expire(clock.instant(), 0);
    return maintenance().map(TableMaintenance::doEverything).toList();
  }

  public List<TableMaintenance.Report> dryRun() {
    return maintenance().map(TableMaintenance::dryRun).toList();
  }

  private Stream<TableMaintenance> maintenance() {
    Instant now = clock.instant();
    String runId = RunIds.at(now);
    Stream<Table> beside =
        Stream.of(
                new RunLog(tables).rows(),
                new FeedStateTable(tables).rows(),
                new RejectTable(tables).rows(),
                new ChangeLog(tables).rows(),
                new AlertTable(tables).rows())
            .flatMap(table -> table.find().stream());
    return Stream.concat(Stream.of(tables.existingEntries()), beside)
        .map(table -> new TableMaintenance(table, runId, now));
  }
}
