package io.feedberg.parse.records;

import io.feedberg.config.Feed;
import io.feedberg.config.FeedException;
import io.feedberg.parse.Document;
import io.feedberg.parse.Text;
import io.feedberg.source.Payload;
import java.util.List;
import java.util.stream.Collectors;

/** Opens an Excel workbook, and reads one of its sheets as that sheet's CSV would be read. */
public final class Workbooks {
  private Workbooks() {}

  public static Document.Records open(Payload payload, Feed feed) {
    Workbook workbook = Workbook.of(payload);
    String name = feed.layout().sheet();
    SheetRows sheet = name == null ? onlySheet(workbook, feed) : namedSheet(workbook, name, feed);
    return new CsvRecords(CsvLayout.of(sheet, feed), feed);
  }

  private static SheetRows namedSheet(Workbook workbook, String name, Feed feed) {
    List<Workbook.Tab> tabs = workbook.tabs();
    return tabs.stream()
        .filter(tab -> tab.name().strip().equalsIgnoreCase(name.strip()))
        .findFirst()
        .map(tab -> SheetRows.of(workbook, tab, feed))
        .orElseThrow(
            () ->
                new FeedException(
                    "`sheet` names %s, but the sheets are %s".formatted(name, listed(tabs))));
  }

  private static SheetRows onlySheet(Workbook workbook, Feed feed) {
    List<Workbook.Tab> tabs = workbook.tabsWithData();
    if (tabs.isEmpty()) {
      throw new FeedException(
          "the workbook is empty, or its sheets are hidden (`sheet` reads a hidden one)");
    } else if (tabs.size() > 1) {
      throw new FeedException(
          "the workbook has several sheets with data: set `sheet` to one of " + listed(tabs));
    }
    return SheetRows.of(workbook, tabs.get(0), feed);
  }

  private static String listed(List<Workbook.Tab> tabs) {
    return tabs.stream()
        .limit(20)
        .map(tab -> Text.excerpt(tab.name()))
        .collect(Collectors.joining(", "));
  }
}
