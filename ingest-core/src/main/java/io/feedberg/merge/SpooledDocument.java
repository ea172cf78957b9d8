package io.feedberg.merge;

import io.feedberg.conform.Reject;
import io.feedberg.conform.Row;
import io.feedberg.poll.DocumentSink;
import io.feedberg.storage.Background;
import io.feedberg.storage.Parallel;
import java.nio.ByteBuffer;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One accepted document, waiting in the spool. */
public final class SpooledDocument {
  /** With the row that passes it, a chunk mostly fits a buffer of 64 KiB. */
  private static final int CHUNK_BYTES = 48 << 10;

  private record Chunk(Spool.Extent heads, Spool.Extent bodies) {}

  private final SourceDocument document;
  private final List<Chunk> chunks;
  private final List<Spool.Extent> rejects;

  private SpooledDocument(SourceDocument document, List<Chunk> chunks, List<Spool.Extent> rejects) {
    this.document = document;
    this.chunks = chunks;
    this.rejects = rejects;
  }

  public SourceDocument document() {
    return document;
  }

  /** Its versions in the document's order, read a chunk at a time. */
  public Stream<Version> versions() {
    return chunks.stream().flatMap(chunk -> read(chunk).stream());
  }

  private List<Version> read(Chunk chunk) {
    List<Version> versions = new ArrayList<>();
    ByteBuffer heads = ByteBuffer.wrap(chunk.heads.bytes());
    long offset = chunk.bodies.offset();
    while (heads.hasRemaining()) {
      RowIdentity identity = RowCodec.identity(heads, document);
      boolean isDeletion = heads.getInt() != 0;
      int length = heads.getInt();
      versions.add(
          new Version(
              document,
              identity,
              new Spool.Extent(chunk.bodies.spool(), offset, length),
              isDeletion));
      offset += length;
    }
    return versions;
  }

  public Stream<Rejection> rejects() {
    return rejects.stream()
        .mapMulti(
            (extent, found) -> {
              ByteBuffer in = ByteBuffer.wrap(extent.bytes());
              while (in.hasRemaining()) {
                found.accept(
                    Rejection.of(
                        document,
                        new Reject(
                            Bytes.text(in),
                            Bytes.text(in),
                            Bytes.text(in),
                            Bytes.optionalText(in))));
              }
            });
  }

  /** A large document's rows are encoded in batches, while the next are parsed. */
  static final class Builder implements DocumentSink.Staging {
    private static final int BATCH_ROWS = 2_048;
    private static final int BATCH_CHARS = 1 << 20;
    private static final int CELL_CHARS = 48;

    private final Spool spool;
    private final Consumer<SpooledDocument> accepted;
    private final RowCodec codec = new RowCodec();
    private final Bytes heads = new Bytes();
    private final Bytes bodies = new Bytes();
    private final Bytes rejected = new Bytes();
    private final List<Chunk> chunks = new ArrayList<>();
    private final List<Spool.Extent> rejects = new ArrayList<>();
    private long size;
    private List<Row> waiting = new ArrayList<>();
    private long waitingChars;
    private CompletableFuture<?> encoding = CompletableFuture.completedFuture(null);

    Builder(Spool spool, Consumer<SpooledDocument> accepted) {
      this.spool = spool;
      this.accepted = accepted;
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
        List<Row> rows = waiting;
        waiting = new ArrayList<>();
        waitingChars = 0;
        Background.await(encoding);
        encoding = Parallel.start(() -> encode(rows));
      }
    }

    private void encode(List<Row> rows) {
      for (Row row : rows) {
        codec.encode(row, heads, bodies);
        flushRows(CHUNK_BYTES);
      }
    }

    @Override
    public void reject(Reject reject) {
      rejected
          .putText(reject.position())
          .putText(reject.raw())
          .putText(reject.reason())
          .putText(reject.id());
      flushRejects(CHUNK_BYTES);
    }

    @Override
    public void accept(DocumentSink.Accepted passed) {
      Background.await(encoding);
      encode(waiting);
      flushRows(1);
      flushRejects(1);
      SourceDocument document =
          new SourceDocument(
              passed.feed(),
              passed.name(),
              passed.delivery(),
              passed.key(),
              passed.schema(),
              codec.fields(),
              size,
              passed.fetched().truncatedTo(ChronoUnit.MICROS),
              spool.nextOrder());
      accepted.accept(new SpooledDocument(document, chunks, rejects));
    }

    private void flushRows(int bytes) {
      if (heads.size() + bodies.size() >= bytes) {
        chunks.add(new Chunk(drain(heads), drain(bodies)));
      }
    }

    private void flushRejects(int bytes) {
      if (rejected.size() >= bytes) {
        rejects.add(drain(rejected));
      }
    }

    private Spool.Extent drain(Bytes bytes) {
      Spool.Extent extent = spool.append(bytes);
      bytes.clear();
      return extent;
    }
  }
}
