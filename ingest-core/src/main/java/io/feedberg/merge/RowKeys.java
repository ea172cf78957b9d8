package io.feedberg.merge;

import io.feedberg.bytes.ByteWriter;
import io.feedberg.bytes.LittleEndian;
import io.feedberg.conform.IsoTimes;
import io.feedberg.storage.Scans;
import java.util.Iterator;
import java.util.List;

/**
 * Walks over a spooled document's rows, in its order. It has the few numbers of each by which most
 * are known to be new or unchanged, so that nothing else of them has to be read.
 */
public final class RowKeys {
  static final int WIDTH = 4 * Long.BYTES + 2 * Integer.BYTES;

  private static final int FAMILY = Long.BYTES;
  private static final int CONTENT = 2 * Long.BYTES;
  private static final int UPDATED = 3 * Long.BYTES;
  private static final int DAY = 4 * Long.BYTES;

  /** Its highest bit marks a deletion. */
  private static final int SIZE = DAY + Integer.BYTES;

  private final SourceDocument document;
  private final Spool spool;
  private final Iterator<SpooledDocument.Chunk> chunks;
  private byte[] keys = {};
  private int end;
  private int at;
  private long offset;
  private int size;

  RowKeys(SourceDocument document, Spool spool, List<SpooledDocument.Chunk> chunks) {
    this.document = document;
    this.spool = spool;
    this.chunks = chunks.iterator();
  }

  static void put(
      ByteWriter out, long id, long family, long content, long published, long updated, int size) {
    int at = out.extend(WIDTH);
    byte[] keys = out.array();
    long date = published != IsoTimes.NONE ? published : updated;
    LittleEndian.putLong(keys, at, id);
    LittleEndian.putLong(keys, at + FAMILY, family);
    LittleEndian.putLong(keys, at + CONTENT, content);
    LittleEndian.putLong(keys, at + UPDATED, updated);
    LittleEndian.putInt(keys, at + DAY, date == IsoTimes.NONE ? Scans.NO_DAY : Scans.day(date));
    LittleEndian.putInt(keys, at + SIZE, size);
  }

  static void markLastAsDeletion(ByteWriter out) {
    out.array()[out.size() - 1] |= (byte) 0x80;
  }

  /** Moves to the next row, if there is one. */
  public boolean next() {
    at += WIDTH;
    offset += size & Integer.MAX_VALUE;
    if (at >= end && !nextChunk()) {
      return false;
    }
    size = LittleEndian.getInt(keys, at + SIZE);
    return true;
  }

  private boolean nextChunk() {
    if (!chunks.hasNext()) {
      return false;
    }
    SpooledDocument.Chunk chunk = chunks.next();
    end = chunk.keys().length();
    keys = keys.length < end ? new byte[end] : keys;
    spool.read(chunk.keys().offset(), keys, 0, end);
    at = 0;
    offset = chunk.rowsOffset();
    return true;
  }

  /** The low half of the id's {@link Digest}. */
  public long idHash() {
    return LittleEndian.getLong(keys, at);
  }

  /** The same of a record's {@linkplain RowIdentity#family() family}. */
  public long familyHash() {
    return LittleEndian.getLong(keys, at + FAMILY);
  }

  /** The low half of the content's hash. */
  public long contentHash() {
    return LittleEndian.getLong(keys, at + CONTENT);
  }

  /** In microseconds, or {@link IsoTimes#NONE}. */
  long updated() {
    return LittleEndian.getLong(keys, at + UPDATED);
  }

  public int day() {
    return LittleEndian.getInt(keys, at + DAY);
  }

  public boolean isDeletion() {
    return size < 0;
  }

  /** Where the row is in the spool. */
  public long offset() {
    return offset;
  }

  public int size() {
    return size & Integer.MAX_VALUE;
  }

  public Version version() {
    Spool.Extent row = new Spool.Extent(spool, offset, size());
    return new Version(document, EncodedRow.identity(row, document), row, isDeletion());
  }
}
