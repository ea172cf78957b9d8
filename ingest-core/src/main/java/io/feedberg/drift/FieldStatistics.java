package io.feedberg.drift;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.feedberg.conform.FieldCounts;
import io.feedberg.conform.ValueKind;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What is usual for a feed's fields, which is what drift is measured against. Immutable. */
public final class FieldStatistics {
  private static final JsonFactory JSON = new JsonFactory();

  /** Version 1 took an array of one value for that value. */
  private static final int VERSION = 2;

  private static final FieldStatistics EMPTY = new FieldStatistics(VERSION, 0, List.of(), Map.of());

  private final int version;
  private final long largest;
  private final List<Integer> marks;
  private final Map<String, FieldHistory> fields;

  /** The statistics to keep, and what has changed. */
  public record Observation(FieldStatistics next, List<Drift> drift) {}

  private FieldStatistics(
      int version, long largest, List<Integer> marks, Map<String, FieldHistory> fields) {
    this.version = version;
    this.largest = largest;
    this.marks = marks;
    this.fields = fields;
  }

  /** Takes in one document. A feed's first shows no drift, and an empty one teaches nothing. */
  public Observation observe(String feed, FieldCounts counts) {
    if (counts.entries() == 0) {
      return new Observation(this, List.of());
    }
    DriftSearch search = new DriftSearch(feed, counts, fields, marks, largest);
    List<Drift> drift =
        search.run().stream()
            .filter(change -> version == VERSION || !isIntoArray(change, counts))
            .toList();
    return new Observation(
        new FieldStatistics(
            VERSION, Math.max(largest, counts.entries()), counts.marks(), search.histories()),
        drift);
  }

  private static boolean isIntoArray(Drift change, FieldCounts counts) {
    return change.kind() == Drift.Kind.RESHAPED
        && counts.fields().getOrDefault(change.field(), FieldCounts.Count.NONE).of(ValueKind.ARRAY)
            > 0;
  }

  /** Reads {@link #toJson}'s text. Any other gives empty statistics, since they are a cache. */
  public static FieldStatistics parse(String json) {
    if (json.isEmpty()) {
      return EMPTY;
    }
    try (JsonParser in = JSON.createParser(json)) {
      expect(in, JsonToken.START_OBJECT);
      expectMember(in, "largest", JsonToken.VALUE_NUMBER_INT);
      long largest = in.getLongValue();
      expectMember(in, "marks", JsonToken.START_ARRAY);
      List<Integer> marks = new ArrayList<>();
      while (in.nextToken() != JsonToken.END_ARRAY) {
        marks.add(in.getIntValue());
      }
      expectMember(in, "fields", JsonToken.START_OBJECT);
      Map<String, FieldHistory> fields = new LinkedHashMap<>();
      for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
        fields.put(name, readHistory(in));
      }
      int version = "version".equals(in.nextFieldName()) ? in.nextIntValue(1) : 1;
      return new FieldStatistics(version, largest, marks, fields);
    } catch (IOException | IllegalArgumentException e) {
      return EMPTY;
    }
  }

  public String toJson() {
    StringWriter json = new StringWriter();
    try (JsonGenerator out = JSON.createGenerator(json)) {
      out.writeStartObject();
      out.writeNumberField("largest", largest);
      out.writeArrayFieldStart("marks");
      for (int mark : marks) {
        out.writeNumber(mark);
      }
      out.writeEndArray();
      out.writeObjectFieldStart("fields");
      for (Map.Entry<String, FieldHistory> field : fields.entrySet()) {
        out.writeFieldName(field.getKey());
        writeHistory(out, field.getValue());
      }
      out.writeEndObject();
      out.writeNumberField("version", version);
      out.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return json.toString();
  }

  private static void writeHistory(JsonGenerator out, FieldHistory history) throws IOException {
    out.writeStartArray();
    out.writeString(history.presence().name());
    writeRate(out, history.filled());
    out.writeString(history.form().name());
    writeRate(out, history.formed());
    out.writeEndArray();
  }

  private static FieldHistory readHistory(JsonParser in) throws IOException {
    expect(in, JsonToken.START_ARRAY);
    FieldHistory history =
        new FieldHistory(
            FieldHistory.Presence.valueOf(readText(in)),
            readRate(in),
            ValueKind.valueOf(readText(in)),
            readRate(in));
    expect(in, JsonToken.END_ARRAY);
    return history;
  }

  private static void writeRate(JsonGenerator out, Rate rate) throws IOException {
    out.writeNumber(rate.hits());
    out.writeNumber(rate.misses());
    out.writeNumber(rate.drought());
  }

  private static Rate readRate(JsonParser in) throws IOException {
    return new Rate(readCount(in), readCount(in), readCount(in));
  }

  private static float readCount(JsonParser in) throws IOException {
    in.nextToken();
    return in.getFloatValue();
  }

  private static String readText(JsonParser in) throws IOException {
    expect(in, JsonToken.VALUE_STRING);
    return in.getText();
  }

  private static void expectMember(JsonParser in, String name, JsonToken value) throws IOException {
    if (!name.equals(in.nextFieldName())) {
      throw new JsonParseException(in, "expected " + name);
    }
    expect(in, value);
  }

  private static void expect(JsonParser in, JsonToken token) throws IOException {
    if (in.nextToken() != token) {
      throw new JsonParseException(in, "expected " + token);
    }
  }
}
