package io.feedberg.parse.records;

import io.feedberg.config.FeedException;
import io.feedberg.source.Payload;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;

/** A workbook that is within the limits. Each reading opens it anew, with fastexcel. */
record Workbook(Payload payload, WorkbookSurvey survey) {
  record Tab(int index, String name) {}

  static Workbook of(Payload payload) {
    return new Workbook(payload, decoding(() -> WorkbookSurvey.of(payload)));
  }

  List<Tab> tabs() {
    return tabs(sheet -> true);
  }

  /** Leaves out the hidden ones, which hold a form's lists and the like. */
  List<Tab> tabsWithData() {
    return tabs(
        sheet ->
            sheet.getVisibility() == SheetVisibility.VISIBLE && decoding(() -> hasData(sheet)));
  }

  private List<Tab> tabs(Predicate<Sheet> wanted) {
    return decoding(
        () -> {
          try (ReadableWorkbook book = open()) {
            return book.getSheets()
                .filter(wanted)
                .map(sheet -> new Tab(sheet.getIndex(), String.valueOf(sheet.getName())))
                .toList();
          }
        });
  }

  private static boolean hasData(Sheet sheet) throws IOException {
    try (Stream<Row> rows = sheet.openStream()) {
      return rows.anyMatch(
          row -> row.stream().anyMatch(cell -> cell != null && !cell.getText().isBlank()));
    }
  }

  boolean countsDaysFrom1904() {
    return decoding(
        () -> {
          try (ReadableWorkbook book = open()) {
            return book.isDate1904();
          }
        });
  }

  void scan(Tab tab, Predicate<Row> visitor) {
    try (ReadableWorkbook book = decoding(this::open);
        Stream<Row> stream =
            decoding(() -> book.getSheet(tab.index()).orElseThrow().openStream())) {
      Iterator<Row> rows = stream.iterator();
      boolean wanted = true;
      while (wanted && decoding(rows::hasNext)) {
        wanted = visitor.test(rows.next());
      }
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private ReadableWorkbook open() throws IOException {
    return new ReadableWorkbook(
        payload.body().file().toFile(), new ReadingOptions(survey.hasStyles(), true));
  }

  /** The library meets a damaged file with every kind of exception. */
  private static <T> T decoding(Callable<T> step) {
    try {
      return step.call();
    } catch (FeedException e) {
      throw e;
    } catch (Exception e) {
      throw unreadable(e);
    }
  }

  private static FeedException unreadable(Exception cause) {
    String message = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
    return new FeedException(
        "the workbook cannot be read ("
            + message
            + "): save it again as an ordinary .xlsx, or as CSV",
        cause);
  }
}
