package io.feedberg.merge;

import io.feedberg.bytes.ByteReader;
import io.feedberg.conform.Reject;
import java.util.List;
import java.util.stream.Stream;

/** One accepted document, waiting in the spool. */
public final class SpooledDocument {
  /** Some rows that follow each other in the spool. */
  record Chunk(Spool.Extent keys, long rowsOffset) {}

  private final SourceDocument document;
  private final Spool spool;
  private final List<Chunk> chunks;
  private final List<Spool.Extent> rejects;

  SpooledDocument(
      SourceDocument document, Spool spool, List<Chunk> chunks, List<Spool.Extent> rejects) {
    this.document = document;
    this.spool = spool;
    this.chunks = chunks;
    this.rejects = rejects;
  }

  public SourceDocument document() {
    return document;
  }

  Spool spool() {
    return spool;
  }

  public RowKeys keys() {
    return new RowKeys(document, spool, chunks);
  }

  /** Its versions in the document's order, read a chunk at a time. */
  public Stream<Version> versions() {
    return chunks.stream()
        .mapMulti(
            (chunk, found) -> {
              for (RowKeys row = new RowKeys(document, spool, List.of(chunk)); row.next(); ) {
                found.accept(row.version());
              }
            });
  }

  /** The version of a row that is no deletion, from {@link RowKeys#offset} and its size. */
  public Version version(long offset, int size) {
    Spool.Extent row = new Spool.Extent(spool, offset, size);
    return new Version(document, EncodedRow.identity(row, document), row, false);
  }

  public Stream<Rejection> rejects() {
    return rejects.stream()
        .mapMulti(
            (extent, found) -> {
              for (ByteReader in = new ByteReader(extent.bytes()); in.hasMore(); ) {
                found.accept(
                    Rejection.of(
                        document,
                        new Reject(
                            in.getText(), in.getText(), in.getText(), in.getOptionalText())));
              }
            });
  }
}
