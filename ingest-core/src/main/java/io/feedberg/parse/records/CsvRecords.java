package io.feedberg.parse.records;

import io.feedberg.config.FeedException;
import io.feedberg.config.FileLayout;
import io.feedberg.config.Names;
import io.feedberg.parse.Document;
import io.feedberg.parse.Entry;
import io.feedberg.parse.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** CSV, TSV and their kin, as programs write them and as people save them. */
public final class CsvRecords implements Document.Records {
  /** No column has this key, since a name never starts with an underscore. */
  private static final String STRAY_CELLS = "_cells";

  private static final int FOOTER_ROWS = 10;

  private final Text text;
  private final char delimiter;
  private final CsvRow header;
  private final @Nullable CsvRow units;
  private final int widest;
  private final int[] loaded;
  private final int[] unnamed;
  private final Header columns;
  private final Set<String> headings;

  private CsvRecords(Text text, CsvLayout layout) {
    this.text = text;
    delimiter = layout.delimiter();
    header = layout.header();
    units = layout.startsWithUnits() ? layout.body().get(0) : null;
    widest = layout.usualWidth();
    loaded = layout.columns();
    unnamed =
        IntStream.range(0, layout.span()).filter(i -> Arrays.binarySearch(loaded, i) < 0).toArray();
    columns = new Header(names());
    headings = header.cells().stream().filter(cell -> !cell.isEmpty()).collect(Collectors.toSet());
  }

  /** Finds the delimiter and the header. */
  public static Document.Records open(Text text) {
    CsvLayout layout = Delimiters.layoutOf(text);
    if (layout.header().fault() != null) {
      throw new FeedException("the header cannot be read: " + layout.header().fault());
    }
    if (!layout.isTable(text)) {
      throw new FeedException(
          "the document is plain text, not a feed or a record file (for a table, set `delimiter`"
              + " and `key`); it starts \""
              + opening(text)
              + "\"");
    }
    if (!layout.namesKey() && HeaderLikeness.isRecord(layout.header(), layout.body())) {
      throw new FeedException(
          ("the file has no header: row %d has values where the columns' names should be"
                  + " (if those are the names, set `key` to one of them)")
              .formatted(layout.header().number()));
    }
    return new CsvRecords(text, layout);
  }

  @Override
  public List<String> header() {
    return columns.keys();
  }

  @Override
  public void scan(Predicate<Entry> visitor) {
    Body body = new Body(visitor);
    CsvRows.scan(text, delimiter, row -> isFurniture(row) || body.add(row));
    body.end();
  }

  /** Holds back totals and the notes below them, until it is known whether they end the file. */
  private final class Body {
    private final Predicate<Entry> visitor;
    private final List<CsvRow> held = new ArrayList<>();
    private long records;

    Body(Predicate<Entry> visitor) {
      this.visitor = visitor;
    }

    boolean add(CsvRow row) {
      boolean isNote = !held.isEmpty() && held.size() < FOOTER_ROWS && row.filled() == 1;
      if (!isNote && !held.isEmpty() && !release()) {
        return false;
      }
      if (isNote || sumsUp(row)) {
        return held.add(row);
      }
      records++;
      return visitor.test(entry(row));
    }

    private boolean sumsUp(CsvRow row) {
      return row.readsLikeTotals() || row.isTrailerAfter(records);
    }

    private boolean release() {
      records += held.size();
      boolean wanted = held.stream().allMatch(row -> visitor.test(entry(row)));
      held.clear();
      return wanted;
    }

    void end() {
      held.replaceAll(
          row -> {
            String kind = sumsUp(row) ? "a line of totals" : "a note";
            String fault = "it is " + kind + " below the table, not a record";
            return new CsvRow(row.number(), row.cells(), row.width(), fault);
          });
      release();
    }
  }

  private Entry entry(CsvRow row) {
    List<List<String>> values = new ArrayList<>(loaded.length);
    for (int column : loaded) {
      String cell = row.cell(column);
      values.add(cell.isEmpty() ? List.of() : List.of(cell));
    }
    String fault = row.fault() == null ? misfit(row) : row.fault();
    Map<String, List<String>> fields = columns.fields(values);
    return new Entry(
        "row " + row.number(), fault == null ? fields : withStrays(fields, row), List.of(), fault);
  }

  /** A stray delimiter shifts values to other columns, and a missing cell would clear a value. */
  private @Nullable String misfit(CsvRow row) {
    if (units != null && row.number() == units.number()) {
      return "it is a row of units below the header, not a record";
    }
    if (row.width() > widest || row.cells().size() > header.width()) {
      return cellCount(row) + "; a value with the delimiter in it needs quotes";
    }
    if (row.width() < header.cells().size()
        && text.feed().layout().shortRows() == FileLayout.ShortRows.REJECT) {
      return cellCount(row) + "; if it is not cut short, set `short_rows: pad`";
    }
    for (int column : unnamed) {
      if (!row.cell(column).isEmpty()) {
        return "it has a value in column " + (column + 1) + ", which has no header";
      }
    }
    return null;
  }

  private String cellCount(CsvRow row) {
    String cells = row.width() == 1 ? "1 cell" : row.width() + " cells";
    return "it has " + cells + " where the header has " + header.cells().size();
  }

  /** An entry that is set aside keeps the cells that have no column, so that none is lost. */
  private Map<String, List<String>> withStrays(Map<String, List<String>> fields, CsvRow row) {
    List<String> strays =
        IntStream.range(0, row.cells().size())
            .filter(i -> Arrays.binarySearch(loaded, i) < 0 && !row.cell(i).isEmpty())
            .mapToObj(row::cell)
            .toList();
    if (strays.isEmpty()) {
      return fields;
    }
    Map<String, List<String>> all = new LinkedHashMap<>(fields);
    all.put(STRAY_CELLS, strays);
    return all;
  }

  private boolean isFurniture(CsvRow row) {
    if (row.number() <= header.number() || repeatsHeader(row)) {
      return true;
    }
    if (isAnotherHeader(row)) {
      throw new FeedException(
          "row %d is a second header, with other columns than the first: load its part as a file of its own"
              .formatted(row.number()));
    }
    return row.number() == header.number() + 1 && row.isRule();
  }

  /** Read under the first header, the rows below it would land in the wrong columns. */
  private boolean isAnotherHeader(CsvRow row) {
    if (!headings.contains(row.cell(0)) || CsvRow.isNumber(row.cell(0))) {
      return false;
    }
    long known = row.cells().stream().filter(headings::contains).distinct().count();
    return known > 1 && 4 * known >= 3L * Math.min(row.filled(), headings.size());
  }

  /** Files that were joined, and printed reports, repeat the header. */
  private boolean repeatsHeader(CsvRow row) {
    int last = header.cells().size() - 1;
    return row.cells().size() == last + 1
        && row.cell(last).equalsIgnoreCase(header.cell(last))
        && IntStream.range(0, last)
            .allMatch(i -> Names.of(row.cell(i)).equals(Names.of(header.cell(i))));
  }

  /** A column that is only spelled like the key, as {@code _id} beside {@code id}, stands aside. */
  private List<String> names() {
    KeyNames key = KeyNames.of(text.feed());
    Set<String> keyed =
        header.cells().stream().filter(key::spells).map(Names::of).collect(Collectors.toSet());
    return Arrays.stream(loaded)
        .mapToObj(
            column -> {
              String name = nameOf(column);
              return keyed.contains(name) && !key.spells(header.cell(column)) ? name + "_2" : name;
            })
        .toList();
  }

  private String nameOf(int column) {
    return header.cell(column).isEmpty() ? "column_" + (column + 1) : Names.of(header.cell(column));
  }

  private static String opening(Text text) {
    String line = text.head().strip().lines().findFirst().orElse("").replaceAll("\\p{C}", " ");
    return line.length() > 60 ? line.substring(0, 60) + "..." : line;
  }
}
