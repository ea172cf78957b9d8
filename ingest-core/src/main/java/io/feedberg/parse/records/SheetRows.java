package io.feedberg.parse.records;

import io.feedberg.config.Feed;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.Row;
import org.jspecify.annotations.Nullable;

/**
 * A sheet's rows.
 *
 * @param width how many cells each row has at least, since a sheet has no short rows
 * @param hasLocalNumbers whether one of its first rows has a number such as 1.200 typed as text
 */
record SheetRows(
    Workbook workbook, Workbook.Tab tab, CellTexts texts, int width, boolean hasLocalNumbers)
    implements CsvSource {
  private static final Pattern THOUSANDS = Pattern.compile("\\D*[1-9]\\d{0,2}\\.\\d{3}\\D*");

  static SheetRows of(Workbook workbook, Workbook.Tab tab, Feed feed) {
    CellTexts texts =
        new CellTexts(
            workbook.countsDaysFrom1904() ? CellTexts.EPOCH_1904 : CellTexts.EPOCH_1900,
            Objects.requireNonNullElse(feed.decimalMark(), '.'));
    SheetRows bare = new SheetRows(workbook, tab, texts, 0, false);
    List<Integer> widths = new ArrayList<>(List.of(feed.layout().columns().size()));
    AtomicBoolean typedNumbers = new AtomicBoolean();
    workbook.scan(
        tab,
        row -> {
          CsvRow read = bare.read(row);
          if (read != null) {
            widths.add(read.width());
            typedNumbers.compareAndSet(false, row.stream().anyMatch(SheetRows::mayBeThousands));
          }
          return widths.size() <= CsvLayout.SAMPLE_ROWS;
        });
    return new SheetRows(workbook, tab, texts, Collections.max(widths), typedNumbers.get());
  }

  private static boolean mayBeThousands(@Nullable Cell cell) {
    return cell != null
        && cell.getValue() instanceof String text
        && THOUSANDS.matcher(text).matches();
  }

  @Override
  public void scan(Predicate<CsvRow> visitor) {
    workbook.scan(
        tab,
        row -> {
          CsvRow read = read(row);
          return read == null || visitor.test(read);
        });
  }

  private @Nullable CsvRow read(Row row) {
    CsvRowBuilder cells = new CsvRowBuilder(width);
    String fault = null;
    for (Cell cell : row) {
      if (cell != null) {
        String text = texts.of(cell);
        cells.add(cell.getColumnIndex(), text);
        if (text.isEmpty()
            && cell.getType() == CellType.FORMULA
            && workbook.survey().lacksResults()) {
          fault =
              "the formula in "
                  + cell.getAddress()
                  + " has no stored value; open the workbook in a spreadsheet and save it";
        }
      }
    }
    if (cells.isEmpty()) {
      return null;
    }
    CsvRow built = cells.build(row.getRowNum(), width);
    return fault == null ? built : built.withFault(fault);
  }
}
