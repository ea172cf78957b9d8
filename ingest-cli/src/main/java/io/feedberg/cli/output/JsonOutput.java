package io.feedberg.cli.output;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.feedberg.run.RunRecord;
import io.feedberg.runlog.RunRows;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.Collection;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** Values as JSON. Times are ISO 8601, and characters that a terminal would obey are escaped. */
public final class JsonOutput {
  private static final JsonFactory FACTORY = new JsonFactory();

  private JsonOutput() {}

  /** A run, as the run log has it. */
  public static Map<String, @Nullable Object> fields(RunRecord run) {
    return fields(RunRows.RUN.toRow(run));
  }

  public static Map<String, @Nullable Object> fields(Record row) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    for (Types.NestedField field : row.struct().fields()) {
      fields.put(field.name(), row.get(fields.size()));
    }
    return fields;
  }

  public static Map<String, @Nullable Object> object(List<String> names, List<?> values) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    for (int i = 0; i < names.size(); i++) {
      fields.put(
          fields.containsKey(names.get(i)) ? names.get(i) + "_" + (i + 1) : names.get(i),
          values.get(i));
    }
    return fields;
  }

  static String text(Object value) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = FACTORY.createGenerator(text)) {
      write(json, value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return escapeControls(text.toString());
  }

  /** JSON escapes only the first 32 by itself. */
  private static String escapeControls(String json) {
    StringBuilder safe = new StringBuilder();
    int copied = 0;
    for (int i = 0; i < json.length(); i++) {
      if (json.charAt(i) >= 0x7F && Text.isControl(json.charAt(i))) {
        safe.append(json, copied, i)
            .append("\\u")
            .append(HexFormat.of().toHexDigits(json.charAt(i)));
        copied = i + 1;
      }
    }
    return copied == 0 ? json : safe.append(json, copied, json.length()).toString();
  }

  private static void write(JsonGenerator json, @Nullable Object value) throws IOException {
    if (value == null) {
      json.writeNull();
    } else if (value instanceof Record row) {
      write(json, fields(row));
    } else if (value instanceof Map<?, ?> map) {
      json.writeStartObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        json.writeFieldName(scalar(entry.getKey()));
        write(json, entry.getValue());
      }
      json.writeEndObject();
    } else if (value instanceof Collection<?> list) {
      json.writeStartArray();
      for (Object element : list) {
        write(json, element);
      }
      json.writeEndArray();
    } else if (value instanceof Boolean truth) {
      json.writeBoolean(truth);
    } else if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      json.writeNumber(scalar(number));
    } else {
      json.writeString(scalar(value));
    }
  }

  /** A value as one cell's text, without loss: a nested one is JSON. */
  static String cell(@Nullable Object value) {
    return value == null
        ? ""
        : value instanceof Record || value instanceof Map || value instanceof Collection
            ? text(value)
            : scalar(value);
  }

  private static String scalar(Object value) {
    if (value instanceof OffsetDateTime time) {
      return time.toInstant().toString();
    } else if (value instanceof LocalDateTime time) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
    } else if (value instanceof BigDecimal number) {
      return number.toPlainString();
    } else if (value instanceof ByteBuffer bytes) {
      return scalar(ByteBuffers.toByteArray(bytes));
    }
    return value instanceof byte[] bytes
        ? Base64.getEncoder().encodeToString(bytes)
        : value.toString();
  }
}
