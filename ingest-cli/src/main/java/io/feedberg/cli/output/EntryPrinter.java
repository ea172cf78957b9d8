package io.feedberg.cli.output;

import io.feedberg.config.ConfigException;
import io.feedberg.table.Column;
import io.feedberg.table.Columns;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Prints entries. A table has a few columns of posts, and of records those that they fill. */
public final class EntryPrinter {
  /** So many rows settle a table's columns. */
  private static final int SAMPLED_ROWS = 500;

  private final Terminal terminal;
  private final Columns columns;
  private final List<Record> waiting = new ArrayList<>();
  private List<String> names;
  private @Nullable RowPrinter printer;

  /** Takes the columns that were asked for, if any. */
  public EntryPrinter(
      Terminal terminal, RowPrinter.Format format, Columns columns, List<String> chosen) {
    for (String name : chosen) {
      if (columns.schema().asStruct().field(name) == null) {
        throw new ConfigException(
            "the table has no column " + name + "; `feedberg schema` lists them");
      }
    }
    this.terminal = terminal;
    this.columns = columns;
    names =
        chosen.isEmpty()
            ? columns.schema().columns().stream().map(Types.NestedField::name).toList()
            : chosen;
    printer =
        chosen.isEmpty() && format == RowPrinter.Format.TABLE
            ? null
            : RowPrinter.of(format, terminal, names);
  }

  public void print(Record row) {
    waiting.add(row);
    if (printer != null || waiting.size() == SAMPLED_ROWS) {
      flush();
    }
  }

  public void finish() {
    flush().finish();
  }

  private RowPrinter flush() {
    RowPrinter rows =
        printer != null
            ? printer
            : waiting.stream().anyMatch(this::isPost) ? forPosts() : forRecords();
    printer = rows;
    waiting.forEach(
        row -> rows.print(names.stream().<@Nullable Object>map(row::getField).toList()));
    waiting.clear();
    return rows;
  }

  private boolean isPost(Record row) {
    return Column.OF_POSTS.stream().allMatch(columns::has)
        && (columns.get(row, Column._SOURCE) == null ? Column.OF_POSTS : Set.of(Column.GUID))
            .stream().anyMatch(column -> columns.get(row, column) != null);
  }

  private RowPrinter forPosts() {
    names =
        Stream.of(Column.PUBLISHED, Column.FEED, Column.TITLE, Column.ID, Column._REVISION)
            .map(columns::name)
            .toList();
    return RowPrinter.of(RowPrinter.Format.TABLE, terminal, names)
        .sparing(columns.name(Column._REVISION), columns.name(Column.ID));
  }

  /** On a narrow terminal the last columns go first. */
  private RowPrinter forRecords() {
    boolean hasSeveralFeeds =
        waiting.stream().map(row -> columns.get(row, Column.FEED)).distinct().count() > 1;
    List<String> filled =
        IntStream.range(0, columns.schema().columns().size())
            .filter(
                position ->
                    columns.holdsValues(position)
                        && waiting.stream().anyMatch(row -> row.get(position) != null))
            .mapToObj(position -> columns.at(position).name())
            .toList();
    names =
        Stream.concat(
                (hasSeveralFeeds ? Stream.of(Column.FEED, Column.ID) : Stream.of(Column.ID))
                    .map(columns::name),
                filled.stream())
            .toList();
    return RowPrinter.of(RowPrinter.Format.TABLE, terminal, names)
        .sparing(
            IntStream.range(0, filled.size())
                .mapToObj(i -> filled.get(filled.size() - 1 - i))
                .toArray(String[]::new));
  }
}
