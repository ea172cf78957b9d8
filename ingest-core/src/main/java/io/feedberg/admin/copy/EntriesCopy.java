package io.feedberg.admin.copy;

import static io.feedberg.config.FeedTables.SUFFIXES;

import io.feedberg.catalog.TableException;
import io.feedberg.catalog.TableRemover;
import io.feedberg.changelog.PendingCopy;
import io.feedberg.config.ConfigException;
import io.feedberg.runlog.RunLog;
import io.feedberg.state.CacheEpoch;
import io.feedberg.state.DeliveryLogCopy;
import io.feedberg.storage.StrictTransaction;
import io.feedberg.table.IngestTables;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.Record;

/**
 * Copies one entries table and the tables beside it. No command takes the copy until it is whole.
 */
final class EntriesCopy {
  private static final String ENTRIES = "";
  private static final String FEEDS = "_feeds";
  private static final String CHANGES = "_changes";
  private static final String RUNS = "_runs";

  /** The column of the feeds table that names a row's {@link CacheEpoch}. */
  private static final String EPOCH = "history";

  private final IngestTables source;
  private final Table entries;

  /** By suffix, the entries table first. */
  private final Map<String, Table> originals = new LinkedHashMap<>();

  EntriesCopy(IngestTables source) {
    this.source = source;
    entries = source.existingEntries();
    SUFFIXES.forEach(
        suffix -> source.find(suffix).ifPresent(table -> originals.put(suffix, table)));
    originals.values().forEach(LayoutCopy::requirePossible);
  }

  String name() {
    return source.name().toString();
  }

  /** Whether the target has a finished copy of the source as it is now. */
  boolean isDone(IngestTables target) {
    return target
        .find(ENTRIES)
        .filter(copy -> !CopyProperties.isUnfinished(copy) && isOfThisState(copy, entries))
        .isPresent();
  }

  /**
   * Refuses a target with any of the tables, but for those of an unfinished copy of this source.
   */
  void requireRoom(IngestTables target, String address) {
    // A run that an unfinished copy refused may have made a table that the source does not have.
    boolean isBegun = target.find(ENTRIES).isPresent();
    for (String suffix : isBegun ? originals.keySet() : SUFFIXES) {
      if (target.find(suffix).filter(table -> !isUnfinishedCopy(suffix, table)).isPresent()) {
        throw new ConfigException(
            "%s already holds the table %s, so nothing was copied"
                .formatted(address, target.named(suffix)));
      }
    }
  }

  private boolean isUnfinishedCopy(String suffix, Table table) {
    return CopyProperties.originOf(table).startsWith(entries.uuid() + "@")
        && (!suffix.equals(ENTRIES) || CopyProperties.isUnfinished(table));
  }

  private boolean isOfThisState(Table copy, Table original) {
    return CopyProperties.originOf(copy).equals(origin(original));
  }

  void run(IngestTables target, Consumer<Copy.Copied> progress) {
    originals.keySet().forEach(suffix -> prepare(target, suffix));
    Table copy = target.find(ENTRIES).orElseThrow();
    progress.accept(copyRows(target, ENTRIES, row -> {}));
    Consumer<Record> keepValidators = keepingValidators(copy);
    originals.keySet().stream()
        .skip(1)
        .map(suffix -> copyRows(target, suffix, suffix.equals(FEEDS) ? keepValidators : row -> {}))
        .forEach(progress);
    requireUnchangedSource();
    finish(target, copy);
  }

  /** A table's rows are kept if they are of the source as it is now, and nobody has added any. */
  private void prepare(IngestTables target, String suffix) {
    Table original = source.find(suffix).orElseThrow();
    TableIdentifier name = target.named(suffix);
    if (target.catalog().tableExists(name)) {
      Table begun = target.catalog().loadTable(name);
      if (isOfThisState(begun, original) && RowCopy.canResume(begun)) {
        return;
      } else if (isUnfinishedCopy(suffix, begun)) {
        new TableRemover(target.catalog(), name).remove();
      }
    }
    Map<String, String> marks =
        new HashMap<>(suffix.equals(ENTRIES) ? CopyProperties.UNFINISHED : Map.of());
    marks.put(CopyProperties.ORIGIN, origin(original));
    new LayoutCopy(original, target.catalog(), name).create(marks);
  }

  private Copy.Copied copyRows(IngestTables target, String suffix, Consumer<Record> adapt) {
    RowCopy rows =
        new RowCopy(source.find(suffix).orElseThrow(), target.find(suffix).orElseThrow(), adapt);
    long count = rows.run();
    if (!rows.readsBack()) {
      new TableRemover(target.catalog(), target.named(suffix)).remove();
      throw new TableException(
          "the copy of %s read back other rows than were written, and was dropped; copy again"
              .formatted(target.named(suffix)));
    }
    return new Copy.Copied(target.named(suffix).toString(), count);
  }

  /** A feed's validators count in the copy if they do in the source. */
  private Consumer<Record> keepingValidators(Table copy) {
    CacheEpoch old = CacheEpoch.of(entries, source.find(FEEDS));
    String epoch = CacheEpoch.of(copy, Optional.empty()).started(copy).name();
    return row -> {
      if (old.lineage() != null && old.name().equals(row.getField(EPOCH))) {
        row.setField(EPOCH, epoch);
      }
    };
  }

  private void requireUnchangedSource() {
    IngestTables now = source.forTable(name());
    for (String suffix : SUFFIXES) {
      if (!now.find(suffix)
          .map(this::origin)
          .equals(Optional.ofNullable(originals.get(suffix)).map(this::origin))) {
        throw new TableException(
            "%s changed while it was copied; stop the runs that write to it, and copy again"
                .formatted(source.named(suffix)));
      }
    }
  }

  private String origin(Table original) {
    return CopyProperties.origin(entries, original);
  }

  private void finish(IngestTables target, Table copy) {
    if (originals.containsKey(RUNS)) {
      // Only the source's snapshots know of a run that died before it was logged.
      new RunLog(target).write(List.of(), entries);
    }
    StrictTransaction.commit(
        copy,
        transaction -> {
          Optional.ofNullable(originals.get(CHANGES))
              .map(changes -> new PendingCopy(changes, target.find(CHANGES).orElseThrow()))
              .ifPresent(pending -> pending.carry(entries, transaction));
          DeliveryLogCopy.carry(entries, transaction);
          CacheEpoch.extend(transaction);
          CopyProperties.finish(entries, transaction);
          return transaction;
        });
    // From now on they are the user's, and no later copy may replace them.
    originals.keySet().stream()
        .skip(1)
        .flatMap(suffix -> target.find(suffix).stream())
        .forEach(table -> table.updateProperties().remove(CopyProperties.ORIGIN).commit());
  }
}
