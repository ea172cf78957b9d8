package io.feedberg.merge;

import io.feedberg.conform.Reject;
import io.feedberg.conform.Row;
import io.feedberg.poll.DocumentSink;
import java.nio.ByteBuffer;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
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

  static final class Builder implements DocumentSink.Staging {
    private final Spool spool;
    private final Consumer<SpooledDocument> accepted;
    private final RowCodec codec = new RowCodec();
    private final Bytes heads = new Bytes();
    private final Bytes bodies = new Bytes();
    private final Bytes rejected = new Bytes();
    private final List<Chunk> chunks = new ArrayList<>();
    private final List<Spool.Extent> rejects = new ArrayList<>();
    private long size;

    Builder(Spool spool, Consumer<SpooledDocument> accepted) {
      this.spool = spool;
      this.accepted = accepted;
    }

    @Override
    public void accept(Row row) {
      codec.encode(row, heads, bodies);
      size++;
      flushFrom(CHUNK_BYTES);
    }

    @Override
    public void reject(Reject reject) {
      rejected
          .putText(reject.position())
          .putText(reject.raw())
          .putText(reject.reason())
          .putText(reject.id());
      flushFrom(CHUNK_BYTES);
    }

    @Override
    public void accept(DocumentSink.Accepted passed) {
      flushFrom(1);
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

    private void flushFrom(int bytes) {
      if (heads.size() + bodies.size() >= bytes) {
        chunks.add(new Chunk(drain(heads), drain(bodies)));
      }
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
