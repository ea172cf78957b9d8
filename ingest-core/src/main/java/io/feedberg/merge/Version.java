package io.feedberg.merge;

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
