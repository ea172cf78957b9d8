package io.feedberg.storage;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a table or a struct, and how a Java value is stored in them. Columns are found by
 * name, so a table may have more of them, in any order.
 */
public final class RowType<T> {
  public static final Codec<String> TEXT = plain(Types.StringType.get());
  public static final Codec<Boolean> FLAG = plain(Types.BooleanType.get());
  public static final Codec<Integer> INT = plain(Types.IntegerType.get());
  public static final Codec<Long> LONG = plain(Types.LongType.get());

  /** A long that is 0 in rows from before its column. */
  public static final Codec<Long> COUNT =
      new Codec<>(ids -> Types.LongType.get(), (type, count) -> count, Long.class::cast, 0L);

  public static final Codec<Instant> TIME =
      new Codec<>(
          ids -> Types.TimestampType.withZone(),
          (type, time) -> time.truncatedTo(ChronoUnit.MICROS).atOffset(ZoneOffset.UTC),
          stored -> ((OffsetDateTime) stored).toInstant(),
          null);

  /**
   * How one column's values are stored.
   *
   * @param type makes the column's type, taking IDs for any nested fields
   * @param absent what a null or a missing column is read as
   */
  public record Codec<V>(
      Function<AtomicInteger, Type> type,
      BiFunction<Type, V, Object> write,
      Function<Object, V> read,
      @Nullable V absent) {}

  /** One stored row, as Java values. */
  public interface Cells {
    @SuppressWarnings("TypeParameterUnusedInFormals") // The column's codec decides the type.
    <V> V get(String column);
  }

  private record Member<T, V>(Codec<V> codec, Function<T, @Nullable V> getter) {
    @Nullable Object write(T value, Type type) {
      V cell = getter.apply(value);
      return cell == null ? null : codec.write.apply(type, cell);
    }
  }

  private final Map<String, Member<T, ?>> members = new LinkedHashMap<>();
  private final Function<Cells, T> constructor;

  public RowType(Function<Cells, T> constructor) {
    this.constructor = constructor;
  }

  public <V> RowType<T> with(String column, Codec<V> codec, Function<T, @Nullable V> getter) {
    members.put(column, new Member<>(codec, getter));
    return this;
  }

  @SuppressWarnings("unchecked")
  private static <V> Codec<V> plain(Type type) {
    return new Codec<>(ids -> type, (stored, value) -> value, stored -> (V) stored, null);
  }

  /** A constant as its name in lower case. */
  public static <E extends Enum<E>> Codec<E> word(Class<E> type) {
    Map<E, String> words = new EnumMap<>(type);
    Stream.of(type.getEnumConstants())
        .forEach(constant -> words.put(constant, constant.name().toLowerCase(Locale.ROOT)));
    return new Codec<>(
        ids -> Types.StringType.get(),
        (stored, constant) -> Objects.requireNonNull(words.get(constant)),
        stored -> Enum.valueOf(type, stored.toString().toUpperCase(Locale.ROOT)),
        null);
  }

  public static <V> Codec<List<V>> list(Codec<V> element) {
    return new Codec<>(
        ids -> Types.ListType.ofRequired(ids.incrementAndGet(), element.type.apply(ids)),
        (type, values) ->
            values.stream()
                .map(value -> element.write.apply(type.asListType().elementType(), value))
                .toList(),
        stored -> ((List<?>) stored).stream().map(element.read).toList(),
        List.of());
  }

  public Codec<T> asStruct() {
    return new Codec<>(
        this::struct,
        (type, value) -> toRow(type.asStructType(), value),
        stored -> fromRow((Record) stored),
        null);
  }

  public Schema schema() {
    return new Schema(struct(new AtomicInteger()).fields());
  }

  private Types.StructType struct(AtomicInteger ids) {
    List<Types.NestedField> fields = new ArrayList<>();
    members.forEach(
        (name, member) ->
            fields.add(
                Types.NestedField.optional(
                    ids.incrementAndGet(), name, member.codec.type.apply(ids))));
    return Types.StructType.of(fields);
  }

  /** A row of that type, which has at least these columns. */
  public Record toRow(Types.StructType type, T value) {
    return toRows(type).apply(value);
  }

  /** The same for many values. */
  public Function<T, Record> toRows(Types.StructType type) {
    Record blank = GenericRecord.create(type);
    List<Member<T, ?>> inOrder = new ArrayList<>();
    type.fields().forEach(column -> inOrder.add(members.get(column.name())));
    Type[] types = type.fields().stream().map(Types.NestedField::type).toArray(Type[]::new);
    return value -> {
      Record row = blank.copy();
      for (int position = 0; position < types.length; position++) {
        Member<T, ?> member = inOrder.get(position);
        if (member != null) {
          row.set(position, member.write(value, types[position]));
        }
      }
      return row;
    };
  }

  public Record toRow(T value) {
    return toRow(struct(new AtomicInteger()), value);
  }

  public T fromRow(Record row) {
    return constructor.apply(
        new Cells() {
          @Override
          @SuppressWarnings({"unchecked", "NullAway", "TypeParameterUnusedInFormals"})
          public <V> V get(String column) {
            Codec<?> codec = members.get(column).codec;
            Object stored = row.getField(column);
            return (V) (stored == null ? codec.absent : codec.read.apply(stored));
          }
        });
  }
}
