package io.feedberg.conform;

import io.feedberg.config.Feed;
import io.feedberg.config.Window;
import io.feedberg.parse.Document;
import io.feedberg.parse.Entry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.iceberg.types.Type;

/** Documents in memory, and what conforming them gives. */
final class Samples {
  private Samples() {}

  record Posts(List<Entry> entries) implements Document.Posts {
    @Override
    public void scan(Predicate<Entry> visitor) {
      visit(entries, visitor);
    }

    @Override
    public Document.Links links() {
      return new Document.Links(null, null, null, null, Duration.ZERO);
    }
  }

  record Records(List<String> header, Map<String, Type.PrimitiveType> types, List<Entry> entries)
      implements Document.Records {
    @Override
    public void scan(Predicate<Entry> visitor) {
      visit(entries, visitor);
    }
  }

  record Result(Conformed conformed, List<Row> rows, List<Reject> rejects) {
    List<String> ids() {
      return rows.stream().map(Row::id).toList();
    }

    List<String> published() {
      return rows.stream().map(row -> String.valueOf(row.date())).toList();
    }

    /** Each row's values of a field, joined by "+". */
    List<String> column(String name) {
      return rows.stream()
          .flatMap(row -> row.cells().stream())
          .filter(cell -> cell.field().name().equals(name))
          .map(cell -> String.join("+", cell.values()))
          .toList();
    }

    List<Field> fields() {
      return conformed.schema().fields();
    }

    Field field(String name) {
      return fields().stream().filter(field -> field.name().equals(name)).findAny().orElseThrow();
    }
  }

  private static void visit(List<Entry> entries, Predicate<Entry> visitor) {
    for (Entry entry : entries) {
      if (!visitor.test(entry)) {
        return;
      }
    }
  }

  static Feed.Builder feed() {
    return Feed.from("-").name("harbour");
  }

  /** Each entry is written as {@code key=value;key=value}. */
  static Posts posts(String... entries) {
    return new Posts(entries(entries));
  }

  static Records json(String... entries) {
    return new Records(List.of(), Map.of(), entries(entries));
  }

  /** Cells are separated by semicolons. */
  static Records csv(String header, String... rows) {
    List<String> keys = List.of(header.split(";", -1));
    List<Entry> entries = new ArrayList<>();
    for (String row : rows) {
      String[] cells = row.split(";", -1);
      Map<String, List<String>> fields = new LinkedHashMap<>();
      for (int i = 0; i < cells.length; i++) {
        fields.put(keys.get(i), cells[i].isEmpty() ? List.of() : List.of(cells[i]));
      }
      entries.add(new Entry("row " + (entries.size() + 2), fields, List.of(), null));
    }
    return new Records(keys, Map.of(), entries);
  }

  private static List<Entry> entries(String... texts) {
    List<Entry> entries = new ArrayList<>();
    for (String text : texts) {
      Map<String, List<String>> fields = new LinkedHashMap<>();
      for (String pair : text.split(";", -1)) {
        String[] parts = pair.split("=", 2);
        List<String> values = fields.computeIfAbsent(parts[0], key -> new ArrayList<>());
        if (!parts[1].isEmpty()) {
          values.add(parts[1]);
        }
      }
      entries.add(new Entry("entry " + (entries.size() + 1), fields, List.of(), null));
    }
    return entries;
  }

  static Result conform(Document.Entries document, Feed.Builder feed) {
    return conform(document, feed, Window.ALL);
  }

  static Result conform(Document.Entries document, Feed.Builder feed, Window window) {
    List<Row> rows = new ArrayList<>();
    List<Reject> rejects = new ArrayList<>();
    RowSink sink =
        new RowSink() {
          @Override
          public void accept(Row row) {
            rows.add(row);
          }

          @Override
          public void reject(Reject reject) {
            rejects.add(reject);
          }
        };
    return new Result(Conformer.conform(document, feed.build(), window, sink), rows, rejects);
  }
}
