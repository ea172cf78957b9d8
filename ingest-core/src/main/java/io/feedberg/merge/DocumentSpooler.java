package io.feedberg.merge;

import io.feedberg.bytes.ByteWriter;
import io.feedberg.conform.DocumentSchema;
import io.feedberg.conform.Reject;
import io.feedberg.conform.Row;
import io.feedberg.conform.RowBlock;
import io.feedberg.poll.DocumentSink;
import io.feedberg.storage.Background;
import io.feedberg.storage.Parallel;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Puts one document into the spool. A large one's rows are encoded while the next are parsed. */
final class DocumentSpooler implements DocumentSink.Staging {
  private static final int CHUNK_BYTES = 96 << 10;
  private static final int BATCH_ROWS = 2_048;
  private static final int BATCH_CHARS = 1 << 20;
  private static final int CELL_CHARS = 48;

  private final Spool spool;
  private final Consumer<SpooledDocument> accepted;
  private final FieldSlots slots = new FieldSlots();
  private final ByteWriter rejected = new ByteWriter(0);
  private final List<SpooledDocument.Chunk> chunks = new ArrayList<>();
  private final List<Spool.Extent> rejects = new ArrayList<>();
  private RowEncoder.@Nullable Shared shared;
  private @Nullable RowEncoder encoder;
  private long size;
  private List<Row> waiting = new ArrayList<>();
  private long waitingChars;
  private CompletableFuture<?> encoding = CompletableFuture.completedFuture(null);

  DocumentSpooler(Spool spool, Consumer<SpooledDocument> accepted) {
    this.spool = spool;
    this.accepted = accepted;
  }

  @Override
  public void begin(
      DocumentSchema.Kind kind,
      DocumentSchema.DateRole published,
      DocumentSchema.DateRole updated) {
    shared = new RowEncoder.Shared(slots, kind, published, updated);
    encoder = new RowEncoder(shared, 32, 8 << 10);
  }

  @Override
  public void accept(Row row) {
    size++;
    waiting.add(row);
    for (int i = 0; i < row.cells().size(); i++) {
      List<String> values = row.cells().get(i).values();
      waitingChars +=
          CELL_CHARS
              + (values.size() == 1
                  ? values.get(0).length()
                  : values.stream().mapToLong(value -> CELL_CHARS + value.length()).sum());
    }
    if (waitingChars >= BATCH_CHARS || waiting.size() == BATCH_ROWS) {
      List<Row> rows = takeWaiting();
      encoding = Parallel.start(() -> encode(rows));
    }
  }

  private List<Row> takeWaiting() {
    Background.await(encoding);
    List<Row> rows = waiting;
    waiting = new ArrayList<>();
    waitingChars = 0;
    return rows;
  }

  private RowEncoder encode(List<Row> rows) {
    RowEncoder out = Objects.requireNonNull(encoder);
    for (Row row : rows) {
      out.add(row);
      flush(out, CHUNK_BYTES);
    }
    return out;
  }

  @Override
  public Prepared prepare(RowBlock block) {
    int overhead = block.rows() * (EncodedRow.FIXED_BYTES + 32 + 2 * block.fields().size());
    RowEncoder own =
        new RowEncoder(
            Objects.requireNonNull(shared), block.rows(), block.text().size() + overhead);
    int[] starts = own.add(block);
    return (from, to) -> {
      size += to - from;
      RowEncoder out = encode(takeWaiting());
      if (to - from == block.rows() && out.keys.size() == 0) {
        flush(own, 1);
      } else {
        out.rows.put(own.rows.array(), starts[from], starts[to] - starts[from]);
        out.keys.put(own.keys.array(), from * RowKeys.WIDTH, (to - from) * RowKeys.WIDTH);
        flush(out, to == block.rows() ? 1 : CHUNK_BYTES);
      }
    };
  }

  @Override
  public void reject(Reject reject) {
    rejected
        .putText(reject.position())
        .putText(reject.raw())
        .putText(reject.reason())
        .putOptionalText(reject.id());
    flushRejects(CHUNK_BYTES);
  }

  @Override
  public void accept(DocumentSink.Accepted passed) {
    flush(encode(takeWaiting()), 1);
    flushRejects(1);
    SourceDocument document =
        new SourceDocument(
            passed.feed(),
            passed.name(),
            passed.delivery(),
            passed.key(),
            passed.schema(),
            size == 0 ? List.of() : slots.fields(),
            size,
            passed.fetched().truncatedTo(ChronoUnit.MICROS),
            spool.nextOrder());
    accepted.accept(new SpooledDocument(document, spool, chunks, rejects));
  }

  private void flush(RowEncoder out, int leastBytes) {
    if (out.rows.size() >= leastBytes) {
      chunks.add(new SpooledDocument.Chunk(drain(out.keys), drain(out.rows).offset()));
    }
  }

  private void flushRejects(int leastBytes) {
    if (rejected.size() >= leastBytes) {
      rejects.add(drain(rejected));
    }
  }

  private Spool.Extent drain(ByteWriter bytes) {
    Spool.Extent extent = spool.append(bytes);
    bytes.truncate(0);
    return extent;
  }
}
