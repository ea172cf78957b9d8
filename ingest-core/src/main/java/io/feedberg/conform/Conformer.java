package io.feedberg.conform;

import io.feedberg.config.Contract;
import io.feedberg.config.Feed;
import io.feedberg.config.FeedException;
import io.feedberg.config.Window;
import io.feedberg.parse.CellBlock;
import io.feedberg.parse.Document;
import io.feedberg.parse.Entry;
import io.feedberg.storage.Pipeline;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns a document's entries into rows, by its feed's settings and contract. */
public final class Conformer {
  private final Feed feed;
  private final Window window;
  private final RowSink sink;
  private final FieldResolver resolver;
  private final Identity identity;
  private final @Nullable ContractCheck contract;
  private final DeleteMarker marker;
  private final RowMaker rows;
  private final NestedCells nested;
  private final FieldCounter counter;
  private final List<Field> fields;
  private final Set<Field> listed = Collections.newSetFromMap(new IdentityHashMap<>());
  private long entries;
  private long filtered;
  private long rejected;
  private @Nullable String firstCause;
  private long oldest = IsoTimes.NONE;
  private long newest = IsoTimes.NONE;

  private Conformer(
      Document.Entries document, Feed feed, Window window, RowSink sink, Occurrences occurrences) {
    this.feed = feed;
    this.window = window;
    this.sink = sink;
    resolver = new FieldResolver(document, feed);
    identity = new Identity(resolver, feed, occurrences);
    contract = feed.contract() == null ? null : new ContractCheck(feed.contract(), resolver);
    nested = new NestedCells(resolver);
    marker =
        new DeleteMarker(
            resolver.kind.isPosts() ? Map.of() : feed.changes().deleteWhen(), resolver);
    rows = new RowMaker(resolver, identity, contract, marker, nested);
    counter = new FieldCounter(resolver);
    fields = new ArrayList<>(rows.headerFields());
  }

  /**
   * Streams the document's rows and rejects to the sink. They count only if this returns.
   *
   * @throws ContractException if the document breaks the feed's contract
   * @throws FeedException if it cannot be loaded for another reason
   */
  public static Conformed conform(
      Document.Entries document, Feed feed, Window window, RowSink sink) {
    return conform(document, feed, window, sink, new Occurrences());
  }

  /** The same for one of a delivery's pages, which share the count of their equal records. */
  public static Conformed conform(
      Document.Entries document, Feed feed, Window window, RowSink sink, Occurrences occurrences) {
    Conformer conformer = new Conformer(document, feed, window, sink, occurrences);
    conformer.checkHeader();
    conformer.scan(document);
    conformer.checkWhole();
    return conformer.result();
  }

  private void checkHeader() {
    if (resolver.kind == DocumentSchema.Kind.PATCHES) {
      if (contract != null) {
        contract.checkHeader();
      }
      identity.requireKeyFields();
    }
  }

  private void scan(Document.Entries document) {
    sink.begin(
        resolver.kind,
        roleIfPresent(resolver.roles.published),
        resolver.kind.isPosts()
            ? DocumentSchema.DateRole.IGNORED
            : roleIfPresent(resolver.roles.updated));
    if (document instanceof Document.Records records
        && records.hasBlocks()
        && counter.keepsColumnsApart()) {
      BlockRowMaker blocks = BlockRowMaker.of(resolver, List.copyOf(fields), marker, window);
      if (blocks != null) {
        Pipeline.<CellBlock, Runnable>run(
            records::scanBlocks,
            cells -> {
              BlockRowMaker.Made made = blocks.make(cells);
              RowSink.Prepared prepared = sink.prepare(made.kept());
              return () -> take(made, prepared, blocks);
            },
            Runnable::run);
        return;
      }
    }
    document.scan(
        entry -> {
          take(entry);
          return true;
        });
  }

  /** Takes each stretch of rows that are made, and then the row that was left. */
  private void take(BlockRowMaker.Made made, RowSink.Prepared prepared, BlockRowMaker blocks) {
    BlockRowMaker.Fate[] fates = made.fates();
    for (int row = 0, kept = 0; row < fates.length; row++) {
      int from = row;
      int keptBefore = kept;
      for (; row < fates.length && fates[row] != BlockRowMaker.Fate.LEFT; row++) {
        note(made.idHashes()[row], made.dates()[row]);
        kept += fates[row] == BlockRowMaker.Fate.KEPT ? 1 : 0;
      }
      if (row > from) {
        entries += row - from;
        filtered += row - from - (kept - keptBefore);
        counter.count(made.cells(), from, row);
        if (contract != null) {
          contract.count(made.cells(), from, row, blocks::columnOf);
        }
        prepared.accept(keptBefore, kept);
      }
      if (row < fates.length) {
        take(made.cells().entry(row));
      }
    }
  }

  private void note(int idHashCode, long date) {
    counter.mark(idHashCode);
    if (date != IsoTimes.NONE) {
      oldest = oldest == IsoTimes.NONE || date < oldest ? date : oldest;
      newest = date > newest ? date : newest;
    }
  }

  private void take(Entry entry) {
    entries++;
    resolver.meet(entry);
    counter.count(entry);
    if (resolver.declaresTypes()) {
      nested.declare(entry);
    }
    try {
      keep(rows.make(entry));
    } catch (BadEntry bad) {
      reject(entry, bad.reason());
    }
  }

  private void keep(Row row) {
    note(row.id().hashCode(), IsoTimes.micros(row.date()));
    if (!window.keeps(row.date())) {
      filtered++;
      return;
    }
    if (resolver.kind != DocumentSchema.Kind.PATCHES) {
      for (Row.Cell cell : row.cells()) {
        if (cell.field().placement() != Field.Placement.NESTED && listed.add(cell.field())) {
          fields.add(cell.field());
        }
      }
    }
    sink.accept(row);
  }

  private void reject(Entry entry, String reason) {
    if (firstCause == null) {
      firstCause = entry.position() + ": " + reason;
    }
    if (feed.contract() != null && feed.contract().badEntries() == Contract.BadEntries.FAIL) {
      throw new ContractException(firstCause);
    }
    rejected++;
    sink.reject(
        new Reject(
            entry.position(), JsonText.object(entry.fields()), reason, rows.idOfRejected(entry)));
  }

  private void checkWhole() {
    if (rejected == entries && entries > 0) {
      // A key that no entry has is the likelier cause, unless a contract can say more.
      if (contract == null && counter.entries() > 0) {
        identity.requireKeyFields();
      }
      if (entries > 1) {
        String message = "all " + entries + " entries are bad; " + firstCause;
        throw contract == null ? new FeedException(message) : new ContractException(message);
      }
    }
    if (contract != null) {
      contract.checkTotals(entries - rejected);
    }
    // A part of the key that no entry has would leave the other parts to tell them apart.
    if (counter.entries() > 0) {
      identity.requireKeyFields();
    }
  }

  private Conformed result() {
    if (entries == 0 && resolver.declaresTypes()) {
      // Only its rows tell which of a Parquet file's columns are lists.
      fields.removeIf(field -> field.placement() == Field.Placement.DISCOVERED);
    }
    DocumentSchema schema =
        new DocumentSchema(
            resolver.kind,
            nested.complete(fields),
            role(resolver.roles.published),
            resolver.kind.isPosts()
                ? DocumentSchema.DateRole.IGNORED
                : role(resolver.roles.updated),
            Notation.of(feed, resolver.usualDecimalMark, counter.examples()));
    FieldCounts counts = counter.counts();
    List<String> notes = new ArrayList<>(rows.notes());
    if (counts.entries() > 0) {
      noteAbsent("published", feed.published(), counts, notes);
      noteAbsent("updated", feed.updated(), counts, notes);
      feed.changes().deleteWhen().keySet().stream()
          .filter(
              field ->
                  resolver.kind == DocumentSchema.Kind.PATCHES
                      && resolver.named(resolver.roles.resolve(field)) == null)
          .forEach(
              field ->
                  notes.add(
                      "delete_when names "
                          + field
                          + ", but a file has no such column, and so deletes nothing"));
    }
    return new Conformed(
        schema,
        entries,
        filtered,
        IsoTimes.instant(oldest),
        IsoTimes.instant(newest),
        counts,
        List.copyOf(notes));
  }

  private DocumentSchema.DateRole role(String name) {
    if (resolver.kind == DocumentSchema.Kind.PATCHES && resolver.named(name) == null) {
      return DocumentSchema.DateRole.ABSENT;
    }
    return roleIfPresent(name);
  }

  private DocumentSchema.DateRole roleIfPresent(String name) {
    return resolver.roles.ignored.contains(name)
        ? DocumentSchema.DateRole.IGNORED
        : DocumentSchema.DateRole.HASHED;
  }

  /** A narrow delta may lack the date column. One with other dates suggests a slip instead. */
  private void noteAbsent(
      String setting, @Nullable String field, FieldCounts counts, List<String> notes) {
    if (field == null || resolver.named(resolver.roles.resolve(field)) != null) {
      return;
    }
    List<String> dates =
        counts.namesOf(ValueKind.DATE).stream()
            .filter(name -> !resolver.roles.isDate(resolver.roles.resolve(name)))
            .toList();
    if (!dates.isEmpty() || resolver.kind != DocumentSchema.Kind.PATCHES) {
      notes.add(
          "%s names %s, but there is no such field%s"
              .formatted(
                  setting,
                  field,
                  dates.isEmpty() ? "" : "; there are dates in " + String.join(", ", dates)));
    }
  }
}
