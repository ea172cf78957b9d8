package io.feedberg.admin.init;

import io.feedberg.config.Feed;
import io.feedberg.config.FieldType;
import io.feedberg.config.Window;
import io.feedberg.conform.Conformed;
import io.feedberg.conform.Conformer;
import io.feedberg.conform.Field;
import io.feedberg.conform.Reject;
import io.feedberg.conform.Row;
import io.feedberg.conform.RowSink;
import io.feedberg.merge.Digest;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Conforms the sample under some settings, and keeps no row. */
final class Trial implements RowSink {
  /** The outermost arrays' fields, by key. */
  final Map<String, Field> arrays = new LinkedHashMap<>();

  boolean hasRepeatedKeys;
  long rejected;
  @Nullable String firstRejection;
  Instant oldest = Instant.MAX;
  Instant newest = Instant.MIN;

  private LongStream.Builder ids = LongStream.builder();

  static Trial of(SourceSample sample, Feed feed) {
    Trial trial = new Trial();
    sample.forEach(feed, records -> trial.end(Conformer.conform(records, feed, Window.ALL, trial)));
    return trial;
  }

  @Override
  public void accept(Row row) {
    ids.add(Digest.of(row.id()).low());
    Instant date = row.date();
    if (date != null) {
      oldest = date.isBefore(oldest) ? date : oldest;
      newest = date.isAfter(newest) ? date : newest;
    }
  }

  @Override
  public void reject(Reject reject) {
    if (rejected++ == 0) {
      firstRejection = reject.position() + ": " + reject.reason();
    }
  }

  /** A key may come again in a later file, which updates its row. */
  private void end(Conformed document) {
    long[] sorted = ids.build().sorted().toArray();
    ids = LongStream.builder();
    hasRepeatedKeys |= IntStream.range(1, sorted.length).anyMatch(i -> sorted[i] == sorted[i - 1]);
    for (Field field : document.schema().fields()) {
      if (field.placement() == Field.Placement.NESTED
          && (field.type() instanceof FieldType.ListOf
              || field.type() instanceof FieldType.MapOf)) {
        arrays.putIfAbsent(field.key(), field);
      }
    }
  }
}
