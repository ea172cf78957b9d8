package io.feedberg.table;

import io.feedberg.config.ConfigException;
import io.feedberg.config.Contract;
import io.feedberg.config.ContractFile;
import io.feedberg.config.Feed;
import io.feedberg.config.FieldType;
import io.feedberg.config.Names;
import io.feedberg.config.Window;
import io.feedberg.conform.ColumnValue;
import io.feedberg.conform.TypeProposals;
import io.feedberg.storage.Snapshots;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;

/** Drafts a contract that a feed's stored entries would keep, with the types that they suggest. */
public final class ContractDraft {
  /** A threshold is worth stating only for a field that most entries have. */
  private static final double LEAST_SHARE = 0.5;

  private static final Pattern WHOLE_RECORD_ID = Pattern.compile("[0-9a-f]{64}(-\\d+)?");

  private ContractDraft() {}

  /** The text of a contract file. It says which columns must be retyped before it can be used. */
  public static String of(Table table, String name, Feed settings, LocalDate today) {
    Columns columns = new Columns(table);
    long[] filled = new long[columns.schema().columns().size()];
    long[] timesInId = new long[filled.length];
    TypeProposals types = new TypeProposals(settings);
    new EntryQuery(
            table,
            Snapshots.currentId(table),
            table.schema(),
            name,
            Window.ALL,
            null,
            Long.MAX_VALUE)
        .forEach(
            row -> {
              for (int position = 0; position < filled.length; position++) {
                filled[position] += row.get(position) == null ? 0 : 1;
                if (columns.mapping(position) != null && row.get(position) != null) {
                  types.add(columns.originalName(position), ColumnValue.treeOf(row.get(position)));
                  timesInId[position] +=
                      isInId(row.get(position), String.valueOf(columns.get(row, Column.ID)))
                          ? 1
                          : 0;
                }
              }
            });
    types.endDocument();
    long entries = filled[columns.position(Column.ID)];
    if (entries == 0) {
      throw new ConfigException(
          "the table has no entries of a feed named "
              + name
              + "; `feedberg feeds` lists the names");
    }
    List<Contract.Term> terms = new ArrayList<>();
    Map<String, String> comments = new HashMap<>();
    for (int position = 0; position < filled.length; position++) {
      if (filled[position] == 0 || !columns.isFillable(position) || columns.isForeign(position)) {
        continue;
      }
      ColumnMapping mapping = columns.mapping(position);
      String column = columns.originalName(position);
      String field = mapping != null ? Names.of(mapping.field()) : column;
      FieldType present =
          Objects.requireNonNullElse(
              columns.retyped(position), FieldType.of(columns.at(position).type()));
      // Another spelling of a key's values would give its rows other ids.
      boolean isKey = timesInId[position] == filled[position];
      FieldType type = isKey ? present : types.refine(column, present, Set.of());
      double share = (double) filled[position] / entries;
      terms.add(
          new Contract.Term(
              field,
              type,
              share == 1,
              share == 1 ? 0 : threshold(share),
              List.of(),
              field.equals(column) ? null : column));
      String comment =
          type.equals(present)
              ? types.doubt(column, Set.of())
              : "first: feedberg schema retype %s '%s'"
                  .formatted(Names.of(columns.at(position).name()), type);
      if (comment != null
          && !isKey
          && (!type.equals(present) || present.equals(FieldType.string()))) {
        comments.put(field, comment);
      }
    }
    return ContractFile.render(
        new Contract(
            1,
            Contract.NewFields.EVOLVE,
            Contract.BadEntries.FAIL,
            1,
            terms,
            Map.of(1, "Drafted on " + today + " from " + entries + " stored entries")),
        comments);
  }

  private static boolean isInId(Object value, String id) {
    return id.equals(value)
        || id.contains("\"" + value + "\"")
        || WHOLE_RECORD_ID.matcher(id).matches();
  }

  /** A {@code populated} that leaves some slack below the share that was seen. */
  public static double threshold(double share) {
    return share >= LEAST_SHARE ? Math.floor(share * 0.8 * 20) / 20 : 0;
  }

  /** Whether a field of this name fills one of feedberg's own columns of text. */
  public static boolean isAlwaysText(String name) {
    return Arrays.stream(Column.values())
        .anyMatch(
            column ->
                column.originalName().equals(name)
                    && column.field().type().equals(Types.StringType.get()));
  }
}
