package io.feedberg.table;

import io.feedberg.config.ConfigException;
import io.feedberg.config.Contract;
import io.feedberg.config.Names;
import io.feedberg.config.Window;
import io.feedberg.storage.Snapshots;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Table;

/** Drafts a contract that a feed's stored entries would keep. */
public final class ContractDraft {
  /** A threshold is worth stating only for a field that most entries have. */
  private static final double LEAST_SHARE = 0.5;

  private ContractDraft() {}

  public static Contract of(Table table, String feed, LocalDate today) {
    Columns columns = new Columns(table);
    long[] filled = new long[columns.schema().columns().size()];
    new EntryQuery(
            table, Snapshots.currentId(table), table.schema(), feed, Window.ALL, Long.MAX_VALUE)
        .forEach(
            row -> {
              for (int position = 0; position < filled.length; position++) {
                filled[position] += row.get(position) == null ? 0 : 1;
              }
            });
    long entries = filled[columns.position(Column.ID)];
    if (entries == 0) {
      throw new ConfigException(
          "the table has no entries of a feed named "
              + feed
              + "; `feedberg feeds` lists the names");
    }
    List<Contract.Term> terms = new ArrayList<>();
    for (int position = 0; position < filled.length; position++) {
      if (filled[position] > 0 && columns.isFillable(position) && !columns.isForeign(position)) {
        terms.add(term(columns, position, (double) filled[position] / entries));
      }
    }
    return new Contract(
        1,
        Contract.NewFields.EVOLVE,
        Contract.BadEntries.FAIL,
        1,
        terms,
        Map.of(1, "Drafted on " + today + " from " + entries + " stored entries"));
  }

  /** The type is the column's, since none is ever guessed. The threshold leaves some slack. */
  private static Contract.Term term(Columns columns, int position, double share) {
    ColumnMapping mapping = columns.mapping(position);
    String column = columns.originalName(position);
    String field = mapping != null ? Names.of(mapping.field()) : column;
    double populated = share < 1 && share >= LEAST_SHARE ? Math.floor(share * 0.8 * 20) / 20 : 0;
    return new Contract.Term(
        field,
        columns.at(position).type().asPrimitiveType(),
        share == 1,
        populated,
        List.of(),
        field.equals(column) ? null : column);
  }
}
