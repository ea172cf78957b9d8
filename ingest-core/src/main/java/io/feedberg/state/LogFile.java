package io.feedberg.state;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.feedberg.storage.sorted.SortedFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.OutputFile;
import org.jspecify.annotations.Nullable;

/**
 * One version of the delivery log, as gzipped JSON Lines. A line's first member says what it is,
 * and a feed's line comes before those of its key, watermark, statements, columns and deliveries.
 *
 * @param previous the version that it was made from
 */
record LogFile(Map<String, FeedLog> feeds, DeliveryLog.@Nullable Pointer previous) {
  private static final JsonFactory JSON = new JsonFactory().setRootValueSeparator("\n");

  void write(OutputFile file) {
    try (JsonGenerator out = JSON.createGenerator(new GZIPOutputStream(file.create()))) {
      if (previous != null) {
        line(out, "previous", previous);
      }
      for (Map.Entry<String, FeedLog> feed : feeds.entrySet()) {
        FeedLog log = feed.getValue();
        line(out, "feed", feed.getKey(), "keys_known_since", log.keysKnownSince);
        if (log.key != null) {
          line(out, "key", log.key);
        }
        if (log.watermark != null) {
          line(out, "watermark", log.watermark.value(), "settings", log.watermark.settings());
        }
        line(out, "statements", log.statementFiles.stream().map(SortedFile::describe).toList());
        for (Set<String> columns : log.columnSets) {
          line(out, "columns", new TreeSet<>(columns));
        }
        for (Delivery delivery : log.deliveries) {
          write(out, delivery);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write " + file.location(), e);
    }
  }

  private static void write(JsonGenerator out, Delivery delivery) throws IOException {
    Arrival file = delivery.arrival();
    line(
        out,
        "delivery",
        file.path(),
        "number",
        delivery.number(),
        "slot",
        delivery.slot(),
        "run",
        delivery.runId(),
        "keys_known",
        delivery.keysKnown(),
        "undone",
        delivery.isUndone(),
        "via",
        file.via(),
        "place",
        file.place(),
        "content",
        file.content(),
        "modified",
        file.modified(),
        "seen",
        file.seen(),
        "settings",
        file.settings(),
        "ends_mid_line",
        file.endsMidLine(),
        "complete",
        file.complete());
  }

  private static void line(JsonGenerator out, Object... namesAndValues) throws IOException {
    out.writeStartObject();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      out.writeFieldName((String) namesAndValues[i]);
      if (namesAndValues[i + 1] instanceof Collection<?> texts) {
        out.writeArray(texts.stream().map(String::valueOf).toArray(String[]::new), 0, texts.size());
      } else {
        out.writeString(namesAndValues[i + 1].toString());
      }
    }
    out.writeEndObject();
  }

  static LogFile read(Table table, String name) {
    String folder = DeliveryLog.folder(table);
    Map<String, FeedLog> feeds = new HashMap<>();
    DeliveryLog.Pointer previous = null;
    FeedLog log = new FeedLog();
    try (InputStream bytes = table.io().newInputFile(folder + name).newStream();
        JsonParser in = JSON.createParser(new GZIPInputStream(bytes))) {
      while (in.nextToken() != null) {
        Line line = Line.read(in);
        String kind = line.members.keySet().iterator().next();
        switch (kind) {
          case "previous" -> previous = DeliveryLog.Pointer.parse(line.text(kind));
          case "feed" -> {
            log = new FeedLog();
            log.keysKnownSince = Instant.parse(line.text("keys_known_since"));
            feeds.put(line.text(kind), log);
          }
          case "key" -> log.key = line.texts(kind);
          case "watermark" -> log.watermark = new Watermark(line.text(kind), line.text("settings"));
          case "statements" ->
              log.statementFiles.addAll(
                  line.texts(kind).stream().map(file -> SortedFile.parse(folder, file)).toList());
          case "columns" -> log.columnSets.add(Set.copyOf(line.texts(kind)));
          default -> log.append(delivery(line));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the delivery log " + folder + name, e);
    }
    return new LogFile(feeds, previous);
  }

  private static Delivery delivery(Line line) {
    return new Delivery(
        Integer.parseInt(line.text("number")),
        Integer.parseInt(line.text("slot")),
        new Arrival(
            FileName.of(line.text("delivery")),
            Arrival.Via.valueOf(line.text("via")),
            line.text("place"),
            line.text("content"),
            Instant.parse(line.text("modified")),
            Instant.parse(line.text("seen")),
            line.text("settings"),
            Boolean.parseBoolean(line.text("ends_mid_line")),
            Boolean.parseBoolean(line.text("complete")),
            null),
        line.text("run"),
        Boolean.parseBoolean(line.text("keys_known")),
        Boolean.parseBoolean(line.text("undone")));
  }

  /** An object whose members are texts or arrays of them. */
  private record Line(Map<String, List<String>> members) {
    static Line read(JsonParser in) throws IOException {
      Map<String, List<String>> members = new LinkedHashMap<>();
      List<String> values = new ArrayList<>();
      for (JsonToken token = in.nextToken();
          token != JsonToken.END_OBJECT;
          token = in.nextToken()) {
        if (token == JsonToken.FIELD_NAME) {
          values = new ArrayList<>();
          members.put(in.currentName(), values);
        } else if (token == JsonToken.VALUE_STRING) {
          values.add(in.getText());
        }
      }
      return new Line(members);
    }

    List<String> texts(String name) {
      return Objects.requireNonNull(members.get(name), name);
    }

    String text(String name) {
      return texts(name).get(0);
    }
  }
}
