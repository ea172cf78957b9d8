package io.feedberg.storage.parquet;

import java.io.IOException;
import java.util.stream.Stream;
import org.apache.iceberg.FieldMetrics;
import org.jspecify.annotations.Nullable;

/** Encodes the values of one top-level column of a Parquet file into pages. */
interface ColumnChunk {
  /** Adds so many rows with one of Iceberg's generic values. */
  void add(@Nullable Object value, int times);

  default void addAll(ColumnVector vector, int rows) {
    if (vector instanceof ColumnVector.Constant constant) {
      add(constant.value(), rows);
      return;
    }
    for (int row = 0; row < rows; row++) {
      add(vector.get(row), 1);
    }
  }

  /** About how many bytes it will take in the file. */
  long length();

  /** Writes its last pages. */
  void finish() throws IOException;

  /** What the file's footer cannot say, such as how many values are NaN. */
  default Stream<FieldMetrics<?>> metrics() {
    return Stream.empty();
  }
}
