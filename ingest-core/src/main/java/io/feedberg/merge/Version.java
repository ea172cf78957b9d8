package io.feedberg.merge;

import io.feedberg.table.RowKey;
import java.io.Serializable;

/** An incoming version of an entry. Its values stay encoded until a row is written. */
public record Version(SourceDocument document, RowIdentity identity, Body body, boolean isDeletion)
    implements Serializable {

  /** The encoded values, wherever they are kept. */
  public interface Body {
    byte[] bytes();
  }

  /** A body in memory, which can travel between machines. */
  public static final class Carried implements Body, Serializable {
    private final byte[] bytes;

    public Carried(byte[] bytes) {
      this.bytes = bytes;
    }

    @Override
    public byte[] bytes() {
      return bytes;
    }
  }

  /** The body of a version that no entry stands for. */
  private enum Implied implements Body {
    NOTHING;

    @Override
    public byte[] bytes() {
      throw new IllegalStateException("a missing row has no values");
    }
  }

  /** The deletion that a snapshot implies by lacking a row. */
  static Version lacking(String id, SourceDocument snapshot) {
    return new Version(
        snapshot,
        new RowIdentity(id, Digest.NONE, 0, 0, 0, null, null, snapshot.fetched()),
        Implied.NOTHING,
        true);
  }

  public RowKey key() {
    return new RowKey(document.feed(), identity.id());
  }

  /** Whether it is in no count unless it changes a row. */
  boolean isImplied() {
    return body == Implied.NOTHING;
  }

  /** Divides versions so that all which bear on one entry fall into the same part. */
  public int slice(int slices) {
    return slice(document.isKeyed() ? identity.id() : document.feed(), slices);
  }

  /** By range of the hash, so that each part looks at its own range of the sorted statements. */
  static int slice(String key, int slices) {
    return slices == 1
        ? 0
        : (int) (((Digest.of(key).low() >>> Integer.SIZE) * slices) >>> Integer.SIZE);
  }
}
