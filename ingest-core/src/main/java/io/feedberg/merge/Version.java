package io.feedberg.merge;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * An incoming version of an entry. Its values stay encoded until a row is written.
 *
 * @param earlier what this one patches within the same run, if anything
 */
public record Version(Origin origin, RowIdentity identity, Body body, @Nullable Version earlier)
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

  /** Whether the stored row's hash alone shows that there is nothing to do. */
  public boolean isStoredAs(RowIdentity stored) {
    return earlier == null && identity.hash().sameAs(stored.hash());
  }

  /** Whether it may change the stored row. For a patch, only the row's values can tell for sure. */
  public boolean mayChange(RowIdentity stored) {
    return !isStoredAs(stored) && !identity.isOlderThan(stored);
  }

  /** Divides versions so that all which bear on one entry fall into the same part. */
  public int slice(int slices) {
    return slice(origin.isKeyed() ? identity.id() : origin.feed(), slices);
  }

  static int slice(String key, int slices) {
    return slices == 1 ? 0 : Math.floorMod(Digest.of(key).low(), slices);
  }

  /** Whether it leaves some of a stored row's values as they are. */
  public boolean isPatch() {
    return origin.hasPatches();
  }
}
