package io.feedberg.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.bytes.TextPredicate;
import io.feedberg.run.LocalEngine;
import io.feedberg.testing.Workbench;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The direct reader and writer beside Iceberg's own, on files of several pages. */
class RowFilesTest {
  private static final int ROWS = 45_000;
  private static final Schema SCHEMA =
      new Schema(
          Types.NestedField.required(1, "unique", Types.StringType.get()),
          Types.NestedField.optional(2, "few", Types.StringType.get()),
          Types.NestedField.optional(3, "few_then_many", Types.LongType.get()),
          Types.NestedField.optional(4, "late", Types.IntegerType.get()),
          Types.NestedField.optional(5, "never", Types.StringType.get()),
          Types.NestedField.optional(6, "small", Types.DecimalType.of(9, 2)),
          Types.NestedField.optional(7, "wide", Types.DecimalType.of(18, 4)),
          Types.NestedField.optional(8, "huge", Types.DecimalType.of(30, 0)),
          Types.NestedField.optional(9, "at", Types.TimestampType.withZone()),
          Types.NestedField.optional(10, "local", Types.TimestampType.withoutZone()),
          Types.NestedField.optional(11, "day", Types.DateType.get()),
          Types.NestedField.optional(12, "paid", Types.BooleanType.get()),
          Types.NestedField.optional(13, "share", Types.DoubleType.get()),
          Types.NestedField.optional(
              14, "tags", Types.ListType.ofOptional(15, Types.StringType.get())));

  @TempDir Path folder;

  private static Record row(int number, Random random) {
    LocalDateTime time =
        LocalDateTime.ofEpochSecond(
            random.nextInt(), 1_000 * random.nextInt(999_999), ZoneOffset.UTC);
    List<Object> values =
        Arrays.asList(
            "é" + random.nextLong(),
            List.of("", "a", "😀", "\uffff").get(random.nextInt(4)),
            number < 24_000 ? number % 2L : random.nextLong(),
            number < 30_000 ? null : -number / 100,
            null,
            BigDecimal.valueOf(random.nextInt(2_000) - 1_000, 2),
            BigDecimal.valueOf(random.nextLong() / 10, 4),
            BigDecimal.valueOf(random.nextLong()),
            time.atOffset(ZoneOffset.UTC),
            time,
            time.toLocalDate(),
            random.nextBoolean(),
            random.nextDouble(),
            Arrays.asList("x" + number % 7, null, "y").subList(0, random.nextInt(4)));
    Record row = GenericRecord.create(SCHEMA);
    for (int i = 0; i < values.size(); i++) {
      row.set(i, i == 0 || i == 2 || random.nextInt(8) > 0 ? values.get(i) : null);
    }
    return row;
  }

  private DataFile write(Table table, RowFiles files, String name, List<Record> rows)
      throws IOException {
    DataWriter<Record> writer =
        files.write(table.io().newOutputFile(table.location() + "/" + name), null);
    try (writer) {
      rows.forEach(writer::write);
    }
    return writer.toDataFile();
  }

  @Test
  void eachReaderGivesBackWhatEachWriterWrote() throws IOException {
    Random random = new Random(11);
    List<Record> rows = IntStream.range(0, ROWS).mapToObj(number -> row(number, random)).toList();
    BitSet few = new BitSet();
    random.ints(40, 0, ROWS).forEach(few::set);
    few.set(0, 3);
    few.set(ROWS - 1);

    try (Workbench bench = new Workbench(folder, LocalEngine::new)) {
      Table table = bench.tables().create("_typed", SCHEMA, builder -> builder);
      RowFiles direct = RowFiles.of(table);
      RowFiles general = new IcebergRowFiles(table);
      DataFile ours = write(table, direct, "ours.parquet", rows);
      table.updateProperties().set("write.parquet.row-group-size-bytes", "400000").commit();
      DataFile theirs = write(table, general, "theirs.parquet", rows);

      table.updateProperties().set("write.parquet.page-version", "v2").commit();
      DataFile second = write(table, general, "second.parquet", rows);
      assertThat(theirs.splitOffsets()).hasSizeGreaterThan(2);
      assertThat(ours.columnSizes()).doesNotContainKey(5);
      Stream.<Function<DataFile, Object>>of(
              DataFile::valueCounts,
              DataFile::nullValueCounts,
              DataFile::lowerBounds,
              DataFile::upperBounds)
          .forEach(metric -> assertThat(metric.apply(ours)).isEqualTo(metric.apply(theirs)));
      for (DataFile file : List.of(ours, theirs, second)) {
        assertThat(
                direct
                    .positionsWhere(
                        Scans.task(table, file),
                        SCHEMA.select("few"),
                        TextPredicate.mayBeAmong(Stream.of("", "😀")))
                    .stream())
            .containsExactlyElementsOf(
                IntStream.range(0, ROWS)
                    .filter(row -> Arrays.asList("", "😀").contains(rows.get(row).get(1)))
                    .boxed()
                    .toList());
        List<Record> all = new ArrayList<>();
        (file.equals(ours) ? general : direct).forEach(Scans.task(table, file), SCHEMA, all::add);
        assertThat(all).isEqualTo(rows);

        Map<Integer, Record> some = new HashMap<>();
        direct.forEachAt(
            Scans.task(table, file), SCHEMA, few, (row, position) -> some.put(position, row));
        assertThat(some)
            .isEqualTo(
                few.stream().boxed().collect(Collectors.toMap(position -> position, rows::get)));
      }
    }
  }
}
