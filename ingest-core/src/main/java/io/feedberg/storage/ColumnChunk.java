package io.feedberg.storage;

import java.io.IOException;
import java.util.stream.Stream;
import org.apache.iceberg.FieldMetrics;
import org.jspecify.annotations.Nullable;

/** Encodes the values of one top-level column of a Parquet file into pages. */
interface ColumnChunk {
  void add(@Nullable Object value);

  /** About how many bytes it will take in the file. */
  long length();

  /** Writes its last pages. */
  void finish() throws IOException;

  /** What the file's footer cannot say, such as how many values are NaN. */
  default Stream<FieldMetrics<?>> metrics() {
    return Stream.empty();
  }
}
