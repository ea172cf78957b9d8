package io.feedberg.parse.records;

import io.feedberg.config.Feed;
import io.feedberg.config.FeedException;
import io.feedberg.config.FileLayout;
import io.feedberg.config.Names;
import io.feedberg.parse.CellBlock;
import io.feedberg.parse.Document;
import io.feedberg.parse.Entry;
import io.feedberg.parse.Label;
import io.feedberg.parse.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** CSV, TSV and their kin, as programs write them and as people save them. */
public final class CsvRecords implements Document.Records {
  /** No column has this key, since a name never starts with an underscore. */
  private static final String STRAY_CELLS = "_cells";

  private final Feed feed;
  private final CsvLayout layout;
  private final CsvRow header;
  private final @Nullable CsvRow units;
  private final int widest;
  private final int[] loaded;
  private final int[] unnamed;
  private final Header columns;

  CsvRecords(CsvLayout layout, Feed feed) {
    layout.checkHeader();
    this.feed = feed;
    this.layout = layout;
    header = layout.header();
    units = layout.startsWithUnits() ? layout.body().get(0) : null;
    widest = layout.usualWidth();
    loaded = layout.columns();
    unnamed =
        IntStream.range(0, layout.span()).filter(i -> Arrays.binarySearch(loaded, i) < 0).toArray();
    columns = new Header(names(), Arrays.stream(loaded).mapToObj(layout::nameOf).toList());
  }

  /** Finds the delimiter and the header. */
  public static Document.Records open(Text text) {
    CsvLayout layout = Delimiters.layoutOf(text);
    if (!layout.namesKey()
        && layout.doubt().get() == null
        && layout.hasOnlyMisfits()
        && Label.saysTable(text)) {
      throw new FeedException(misfits(layout));
    }
    if (layout.header().fault() == null && !layout.isTable(text)) {
      throw new FeedException(
          "the document is plain text, not a feed or a record file (for a table, set `format: csv`,"
              + " `delimiter`, `header` or `key`); it starts \""
              + Text.excerpt(text.head())
              + "\"");
    }
    return new CsvRecords(layout, text.feed());
  }

  private static String misfits(CsvLayout layout) {
    CsvRow header = layout.header();
    return header.number() == 0
        ? "no row has the %d cells that `columns` names: check it and `delimiter`, or set `short_rows: pad`"
            .formatted(header.width())
        : "no row has the %d cells of row %d: if that is a title, set `header` to the header's row; if rows leave off their last cells, set `short_rows: pad`"
            .formatted(header.cells().size(), header.number());
  }

  @Override
  public List<String> header() {
    return columns.keys();
  }

  @Override
  public Map<String, String> headings() {
    return columns.headings();
  }

  @Override
  public boolean hasLocalNumbers() {
    return layout.source().hasLocalNumbers();
  }

  @Override
  public void scan(Predicate<Entry> visitor) {
    scanRows(row -> visitor.test(entry(row)));
  }

  @Override
  public boolean hasBlocks() {
    return true;
  }

  @Override
  public void scanBlocks(Consumer<CellBlock> visitor) {
    try (CellBlocks blocks = new CellBlocks(header(), visitor)) {
      scanRows(
          row -> {
            if (row.fault() == null && misfit(row) == null) {
              blocks.withRoom().add(row.number(), row.cells().bytes, row.cells().bounds, loaded);
            } else {
              blocks.withRoom().add(row.number(), entry(row));
            }
            return true;
          });
    }
  }

  private void scanRows(Predicate<CsvRow> visitor) {
    Footer footer = new Footer(layout, visitor);
    LaterHeaders laterHeaders = new LaterHeaders(layout);
    Predicate<CsvRow> loads = row -> misfit(row) == null;
    layout
        .source()
        .scanAboveFooter(
            feed.layout(),
            row -> {
              if (isHeading(row) || laterHeaders.isRepeat(row)) {
                return true;
              }
              laterHeaders.check(row, loads);
              return footer.add(row);
            });
    footer.end();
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
        CellBlock.position(row.number()),
        fault == null ? fields : withStrays(fields, row),
        List.of(),
        fault);
  }

  /** A stray delimiter shifts values to other columns, and a missing cell would clear a value. */
  private @Nullable String misfit(CsvRow row) {
    if (units != null && row.number() == units.number()) {
      return "it is a row of units below the header, not a record";
    }
    if (row.width() > widest || row.cells().size() > header.width()) {
      return cellCount(row)
          + (layout.source() instanceof DelimitedText
              ? "; a value with the delimiter in it needs quotes"
              : "");
    }
    if (row.width() < header.cells().size()
        && feed.layout().shortRows() == FileLayout.ShortRows.REJECT) {
      return cellCount(row)
          + "; if it is not cut short, set `short_rows: pad`, or for a footer `skip_footer`";
    }
    for (int column : unnamed) {
      if (!row.cells().isEmpty(column)) {
        return "it has a value in column " + (column + 1) + ", which has no header";
      }
    }
    return null;
  }

  private String cellCount(CsvRow row) {
    String cells = row.width() == 1 ? "1 cell" : row.width() + " cells";
    return "it has " + cells + " where the header has " + header.cells().size();
  }

  /** An entry that is rejected keeps the cells that have no column, so that none is lost. */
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

  private boolean isHeading(CsvRow row) {
    return row.number() <= header.number() || (row.number() == header.number() + 1 && row.isRule());
  }

  /** A column that is only spelled like the key, as {@code _id} beside {@code id}, stands aside. */
  private List<String> names() {
    KeyNames key = KeyNames.of(feed);
    Set<String> keyed =
        Arrays.stream(loaded)
            .mapToObj(layout::nameOf)
            .filter(key::spells)
            .map(Names::of)
            .collect(Collectors.toSet());
    return Arrays.stream(loaded)
        .mapToObj(
            column -> {
              String name = nameOf(column);
              return keyed.contains(name) && !key.spells(layout.nameOf(column))
                  ? name + "_2"
                  : name;
            })
        .toList();
  }

  private String nameOf(int column) {
    String written = layout.nameOf(column);
    return written.isEmpty() ? CsvLayout.unnamed(column) : Names.of(written);
  }
}
