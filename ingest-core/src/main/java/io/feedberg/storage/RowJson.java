package io.feedberg.storage;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.CharArrayWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** Iceberg's generic values as JSON, and back. Times are ISO 8601, and bytes are in Base64. */
public final class RowJson {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
          .build();

  private RowJson() {}

  /** Also takes plain maps, lists and scalars. */
  public static String text(Object value) {
    CharArrayWriter text = new CharArrayWriter(512);
    try (JsonGenerator json = FACTORY.createGenerator(text)) {
      write(json, value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  /** A row's values, by their columns' names. */
  public static Map<String, @Nullable Object> fields(Record row) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    for (Types.NestedField field : row.struct().fields()) {
      fields.put(field.name(), row.get(fields.size()));
    }
    return fields;
  }

  private static void write(JsonGenerator json, @Nullable Object value) throws IOException {
    if (value == null) {
      json.writeNull();
    } else if (value instanceof String text) {
      json.writeString(text);
    } else if (value instanceof Temporal) {
      json.writeString(scalar(value));
    } else if (value instanceof Record row) {
      json.writeStartObject();
      int position = 0;
      for (Types.NestedField field : row.struct().fields()) {
        json.writeFieldName(field.name());
        write(json, row.get(position++));
      }
      json.writeEndObject();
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
  public static String cell(@Nullable Object value) {
    return value == null
        ? ""
        : value instanceof Record || value instanceof Map || value instanceof Collection
            ? text(value)
            : scalar(value);
  }

  /** The {@link #cell} of each column that has a value. */
  public static Map<String, String> cells(Record row) {
    Map<String, String> cells = new LinkedHashMap<>();
    fields(row)
        .forEach(
            (name, value) -> {
              if (value != null) {
                cells.put(name, cell(value));
              }
            });
    return cells;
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

  /** Reads the {@link #text} of a row of this type. A column that it lacks is null. */
  public static Record parse(Types.StructType type, String text) {
    try (JsonParser json = FACTORY.createParser(text)) {
      json.nextToken();
      return (Record) Objects.requireNonNull(read(json, type));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static @Nullable Object read(JsonParser json, Type type) throws IOException {
    if (json.hasToken(JsonToken.VALUE_NULL)) {
      return null;
    } else if (type.isNestedType() != json.currentToken().isStructStart()) {
      throw new IllegalArgumentException(json.getText() + " is no " + type);
    } else if (type.isStructType()) {
      Record row = GenericRecord.create(type.asStructType());
      for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
        json.nextToken();
        Type member = type.asStructType().fieldType(name);
        if (member == null) {
          json.skipChildren();
        } else {
          row.setField(name, read(json, member));
        }
      }
      return row;
    } else if (type.isMapType()) {
      Map<Object, @Nullable Object> map = new LinkedHashMap<>();
      for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
        json.nextToken();
        map.put(scalar(type.asMapType().keyType(), key), read(json, type.asMapType().valueType()));
      }
      return map;
    } else if (type.isListType()) {
      List<@Nullable Object> list = new ArrayList<>();
      while (json.nextToken() != JsonToken.END_ARRAY) {
        list.add(read(json, type.asListType().elementType()));
      }
      return list;
    }
    return scalar(type, json.getText());
  }

  private static Object scalar(Type type, String text) {
    return switch (type.typeId()) {
      case BOOLEAN ->
          switch (text) {
            case "true" -> true;
            case "false" -> false;
            default -> throw new IllegalArgumentException(text + " is no boolean");
          };
      case INTEGER -> Integer.valueOf(text);
      case LONG -> Long.valueOf(text);
      case FLOAT -> Float.valueOf(text);
      case DOUBLE -> Double.valueOf(text);
      case DECIMAL -> new BigDecimal(text).setScale(((Types.DecimalType) type).scale());
      case DATE -> LocalDate.parse(text);
      case TIME -> LocalTime.parse(text);
      case TIMESTAMP ->
          ((Types.TimestampType) type).shouldAdjustToUTC()
              ? OffsetDateTime.parse(text)
              : LocalDateTime.parse(text);
      case UUID -> UUID.fromString(text);
      case FIXED -> Base64.getDecoder().decode(text);
      case BINARY -> ByteBuffer.wrap(Base64.getDecoder().decode(text));
      default -> text;
    };
  }
}
