package io.feedberg.merge;

import java.io.Serializable;
import java.util.Collection;

/**
 * What became of some entries. Each is in one count.
 *
 * @param stale a version of a higher rank, or a newer one, had its row
 * @param duplicates its key stands again in its file, or among its feed's pages
 */
public record Counts(
    long inserted, long updated, long deleted, long unchanged, long stale, long duplicates)
    implements Serializable {
  public static final Counts NONE = new Counts(0, 0, 0, 0, 0, 0);
  static final Counts INSERTED = new Counts(1, 0, 0, 0, 0, 0);
  static final Counts UPDATED = new Counts(0, 1, 0, 0, 0, 0);
  static final Counts DELETED = new Counts(0, 0, 1, 0, 0, 0);
  static final Counts STALE = new Counts(0, 0, 0, 0, 1, 0);

  public static Counts inserted(long entries) {
    return new Counts(entries, 0, 0, 0, 0, 0);
  }

  public static Counts unchanged(long entries) {
    return new Counts(0, 0, 0, entries, 0, 0);
  }

  public static Counts sum(Collection<Counts> counts) {
    return counts.stream().reduce(NONE, Counts::plus);
  }

  public Counts plus(Counts other) {
    return new Counts(
        inserted + other.inserted,
        updated + other.updated,
        deleted + other.deleted,
        unchanged + other.unchanged,
        stale + other.stale,
        duplicates + other.duplicates);
  }

  public long changed() {
    return inserted + updated + deleted;
  }
}
