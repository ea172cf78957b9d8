package io.feedberg.merge;

import java.io.Serializable;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The versions that may change one row, in the order in which they apply.
 *
 * @param id the row's id, which for a known entry is the stored one
 * @param stored null if there is no such row yet
 */
public record Change(String id, List<Step> steps, @Nullable StoredRow stored)
    implements Serializable {

  /**
   * One version.
   *
   * @param kept the {@link StatedColumns} that a higher rank has stated, and that it must leave
   */
  public record Step(Version version, Set<String> kept) implements Serializable {}

  /** For a record that has no stored row, and that nothing outranks. */
  public static Change inserting(Version version) {
    return new Change(version.identity().id(), List.of(new Step(version, Set.of())), null);
  }

  public Version last() {
    return steps.get(steps.size() - 1).version();
  }

  public String feed() {
    return last().document().feed();
  }

  /** Its counts where they follow from the hashes, and null where the values must be compared. */
  public @Nullable Counts plainCounts() {
    if (steps.size() > 1 || last().isDeletion() || !steps.get(0).kept().isEmpty()) {
      return null;
    }
    return stored == null ? Counts.INSERTED : last().document().hasPosts() ? Counts.UPDATED : null;
  }
}
