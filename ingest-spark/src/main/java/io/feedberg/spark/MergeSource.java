package io.feedberg.spark;

import io.feedberg.merge.Counts;
import io.feedberg.table.Column;
import io.feedberg.table.Columns;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/**
 * The MERGE's source, and its statement. Columns that someone else added are in neither, so Spark
 * carries their values over by itself.
 */
final class MergeSource {
  private final Columns columns;
  private final int[] positions;

  MergeSource(Columns columns) {
    this.columns = columns;
    positions =
        IntStream.range(0, columns.schema().columns().size())
            .filter(position -> !columns.isForeign(position))
            .toArray();
  }

  StructType schema() {
    return SparkSchemaUtil.convert(
        new Schema(Arrays.stream(positions).mapToObj(columns::at).toList()));
  }

  /** A row without a hash, which every row that is written has, stands for a deletion. */
  Row deletion(Record stored) {
    Record key = GenericRecord.create(columns.schema());
    Stream.of(Column.FEED, Column.ID)
        .forEach(column -> columns.set(key, column, columns.get(stored, column)));
    return row(key);
  }

  Row row(Record record) {
    Object[] values = new Object[positions.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = toSpark(record.get(positions[i]));
    }
    return RowFactory.create(values);
  }

  private static @Nullable Object toSpark(@Nullable Object value) {
    if (value instanceof OffsetDateTime time) {
      return time.toInstant();
    } else if (value instanceof UUID id) {
      return id.toString();
    } else if (value instanceof List<?> list) {
      return list.stream().map(MergeSource::toSpark).toArray();
    } else if (value instanceof Map<?, ?> map) {
      Map<Object, Object> converted = new LinkedHashMap<>();
      map.forEach((key, inner) -> converted.put(key, toSpark(inner)));
      return CollectionConverters.asScala(converted);
    } else if (value instanceof Record record) {
      return RowFactory.create(
          IntStream.range(0, record.size()).mapToObj(i -> toSpark(record.get(i))).toArray());
    }
    return value;
  }

  /** The statement holds no value, and no name that is not quoted. */
  String mergeStatement(String target, String source, Counts counts) {
    List<String> names =
        Arrays.stream(positions).mapToObj(position -> quoted(columns.at(position).name())).toList();
    String onKey =
        Stream.of(Column.FEED, Column.ID)
            .map(column -> assignment(quoted(columns.name(column))))
            .collect(Collectors.joining(" AND "));
    // Without this clause Spark only appends, and reads nothing but the keys.
    String update =
        counts.updated() + counts.deleted() == 0
            ? ""
            : "WHEN MATCHED THEN UPDATE SET " + join(names, MergeSource::assignment);
    String delete =
        counts.deleted() == 0
            ? ""
            : "WHEN MATCHED AND changed."
                + quoted(columns.name(Column._HASH))
                + " IS NULL THEN DELETE ";
    return """
        MERGE INTO %s AS stored USING %s AS changed ON %s
        %s
        WHEN NOT MATCHED THEN INSERT (%s) VALUES (%s)
        """
        .formatted(
            target,
            source,
            onKey,
            delete + update,
            String.join(", ", names),
            join(names, name -> "changed." + name));
  }

  private static String assignment(String name) {
    return "stored." + name + " = changed." + name;
  }

  private static String join(List<String> names, UnaryOperator<String> term) {
    return names.stream().map(term).collect(Collectors.joining(", "));
  }

  private static String quoted(String name) {
    return "`" + name.replace("`", "``") + "`";
  }
}
