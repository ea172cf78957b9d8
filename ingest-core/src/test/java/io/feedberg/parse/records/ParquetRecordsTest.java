package io.feedberg.parse.records;

import static io.feedberg.parse.records.Samples.entries;
import static io.feedberg.parse.records.Samples.feed;
import static io.feedberg.parse.records.Samples.parse;
import static io.feedberg.parse.records.Samples.shown;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.feedberg.config.FeedException;
import io.feedberg.parse.Document;
import io.feedberg.parse.Entry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.function.Consumer;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParquetRecordsTest {
  @TempDir Path folder;

  private byte[] file(String columns, int rows, Consumer<Group> filler) throws IOException {
    return file(columns, rows, filler, CompressionCodecName.UNCOMPRESSED);
  }

  private byte[] file(String columns, int rows, Consumer<Group> filler, CompressionCodecName codec)
      throws IOException {
    MessageType schema = MessageTypeParser.parseMessageType("message m {" + columns + "}");
    Path path = folder.resolve("a.parquet");
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new LocalOutputFile(path))
            .withConf(new PlainParquetConfiguration())
            .withType(schema)
            .withCompressionCodec(codec)
            .withRowGroupRowCountLimit(100)
            .build()) {
      for (int i = 0; i < rows; i++) {
        Group row = new SimpleGroup(schema);
        filler.accept(row);
        writer.write(row);
      }
    }
    return Files.readAllBytes(path);
  }

  private static void put(Group row, String value) {
    switch (row.getType().getType(0).asPrimitiveType().getPrimitiveTypeName()) {
      case BOOLEAN -> row.add(0, Boolean.parseBoolean(value));
      case INT32 -> row.add(0, Integer.parseInt(value));
      case INT64 -> row.add(0, Long.parseLong(value));
      case FLOAT -> row.add(0, Float.parseFloat(value));
      case DOUBLE -> row.add(0, Double.parseDouble(value));
      default -> row.add(0, Binary.fromConstantByteArray(HexFormat.of().parseHex(value)));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          boolean v                         | true  | boolean        | true
          int32 v (INTEGER(32,false))       | -1    | long           | 4294967295
          int64 v (INTEGER(64,false))       | -1    | decimal(20, 0) | 18446744073709551615
          float v                           | 0.1   | float          | 0.1
          double v                          | 1e-5  | double         | 0.00001
          int64 v (DECIMAL(12,2))           | 700   | decimal(12, 2) | 7.00
          binary v (DECIMAL(30,9))          | ff    | decimal(30, 9) | -0.000000001
          int32 v (DATE)                    | -1    | date           | 1969-12-31
          int32 v (TIME(MILLIS,true))       | 60000 | time           | 00:01:00
          int64 v (TIMESTAMP(MILLIS,false)) | 0     | timestamp      | 1970-01-01T00:00:00
          int64 v (TIMESTAMP(MICROS,true))  | -1    | timestamptz    | 1969-12-31T23:59:59.999999Z
          int64 v (TIMESTAMP(NANOS,true))   | 1999  | timestamptz    | 1970-01-01T00:00:00.000001Z
          int96 v      | 00ca9a3b000000008d3d2500   | timestamptz    | 1970-01-02T00:00:01Z
          binary v (STRING)                 | c3a9  | string         | é
          binary v                          | ff00  | string         | /wA=
          """)
  void valueHasAnIcebergTypeAndCanonicalText(String column, String value, String type, String text)
      throws IOException {
    byte[] bytes = file("required " + column + ";", 1, row -> put(row, value));
    Document.Records records = (Document.Records) parse("download", bytes, feed());
    assertThat(records.types().get("v")).hasToString(type);
    assertThat(entries(records).get(0).first("v")).isEqualTo(text);
  }

  @Test
  void groupsAreFlattenedAndListsRepeat() throws IOException {
    String columns =
        """
        optional int32 Gone;
        optional group Stats { optional int32 Page-Views; }
        optional group tags (LIST) { repeated group list { optional binary element (STRING); } }
        optional group old (LIST) { repeated group array { required int32 n; } }
        optional group m (MAP) { repeated group key_value { required int32 key; optional int32 value; } }
        """;
    Consumer<Group> filler =
        row -> {
          row.addGroup("Stats").add("Page-Views", 3);
          Group tags = row.addGroup("tags");
          tags.addGroup("list").add("element", "a");
          tags.addGroup("list").add("element", "b");
          row.addGroup("old").addGroup("array").add("n", 4);
          row.addGroup("m").addGroup("key_value").append("key", 5).append("value", 6);
        };
    assertThat(shown(parse("a", file(columns, 250, filler), feed())))
        .hasSize(250)
        .containsOnly(
            "{gone=[], stats.page_views=[3], tags=[a, b], old.n=[4], m.key=[5], m.value=[6]}");
  }

  @Test
  void fileThatRepeatsOneLongValueWithoutBoundIsRefused() throws IOException {
    Binary value = Binary.fromString("tide".repeat(100_000));
    byte[] bytes =
        file(
            "required binary v (STRING);",
            100,
            row -> row.add(0, value),
            CompressionCodecName.ZSTD);
    assertThatThrownBy(() -> entries((Document.Records) parse("a", bytes, feed())))
        .hasMessageContaining("the limit for a Parquet file");
  }

  @Test
  void cutOffOrDamagedFileIsRefused() throws IOException {
    byte[] bytes = file("required int64 v;", 1, row -> put(row, "1"));
    assertThatThrownBy(() -> parse("a", Arrays.copyOf(bytes, 60), feed()))
        .hasMessageContaining("cut off");
    Arrays.fill(bytes, 28, 34, (byte) 0x55);
    assertThatThrownBy(() -> shown(parse("a", bytes, feed()))).isInstanceOf(FeedException.class);
  }

  @Test
  void listsAndMapsAreKeptWholeWithTheirNulls() throws IOException {
    String columns =
        """
      optional group lines (LIST) { repeated group list { optional group element { optional int32 N; } } }
      optional group m (MAP) { repeated group key_value { required int32 key; optional int32 value; } }
      optional group gone (LIST) { repeated int32 array; }
      repeated int64 bare;
      """;
    Consumer<Group> filler =
        row -> {
          Group lines = row.addGroup("lines");
          lines.addGroup("list");
          lines.addGroup("list").addGroup("element").add("N", 4);
          row.addGroup("m").addGroup("key_value").add("key", 5);
          row.append("bare", 6L).append("bare", 7L);
        };

    Entry second =
        entries((Document.Records) parse("a.parquet", file(columns, 2, filler), feed())).get(1);

    assertThat(second.nested().values())
        .map(nested -> nested.declared() + " " + nested.value())
        .containsExactly(
            "list<struct<n:int>> [null, {N=4}]",
            "map<string,int> {5=null}",
            "list<int> null",
            "list<long> [6, 7]");
  }
}
