package io.feedberg.storage.parquet;

import java.nio.ByteBuffer;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.avro.util.Utf8;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/**
 * Gets some text columns past Iceberg's reader undecoded, by showing them to it as bytes. They come
 * out as {@link Utf8}, which Iceberg's writer takes as it is.
 */
final class EncodedText {
  private final Schema projection;
  private final Set<Integer> ids;
  private final int[] positions;

  EncodedText(Schema projection, Set<Integer> ids) {
    this.projection = projection;
    this.ids = ids;
    positions =
        IntStream.range(0, projection.columns().size())
            .filter(position -> ids.contains(projection.columns().get(position).fieldId()))
            .toArray();
  }

  Schema asBytes() {
    return ids.isEmpty()
        ? projection
        : new Schema(projection.columns().stream().map(this::asBytes).toList());
  }

  private Types.NestedField asBytes(Types.NestedField column) {
    return ids.contains(column.fieldId())
        ? Types.NestedField.from(column).ofType(Types.BinaryType.get()).build()
        : column;
  }

  MessageType asBytes(MessageType file) {
    return ids.isEmpty()
        ? file
        : new MessageType(file.getName(), file.getFields().stream().map(this::asBytes).toList());
  }

  private Type asBytes(Type column) {
    return column.getId() != null && ids.contains(column.getId().intValue())
        ? column.asPrimitiveType().withLogicalTypeAnnotation(null)
        : column;
  }

  Record restore(Record row) {
    for (int position : positions) {
      if (row.get(position) instanceof ByteBuffer bytes) {
        row.set(position, new Utf8(ByteBuffers.toByteArray(bytes)));
      }
    }
    return row;
  }
}
