package io.feedberg.conform;

import io.feedberg.config.Feed;
import io.feedberg.config.FieldType;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * How a source writes numbers and dates. It reads text as a contract would, for a column whose type
 * only the table knows.
 *
 * @param settings the feed's zone, date format and decimal mark, and nothing else of it
 * @param usualDecimalMark how the format writes a fraction, if it has one way
 * @param examples see {@link Examples}; by the field's key
 */
public record Notation(
    Feed settings, @Nullable Character usualDecimalMark, Map<String, List<String>> examples)
    implements Serializable {

  public static Notation of(
      Feed feed, @Nullable Character usualDecimalMark, Map<String, List<String>> examples) {
    return new Notation(
        Feed.from("-")
            .timezone(feed.timezone())
            .dateFormat(feed.dateFormat())
            .decimalMark(feed.decimalMark())
            .build(),
        usualDecimalMark,
        examples);
  }

  /** For values that had a type already, and so are in canonical text. */
  public Notation canonical() {
    return new Notation(
        settings.toBuilder().dateFormat(null).decimalMark('.').build(), null, Map.of());
  }

  /**
   * A field's texts as a tree for {@link ColumnValue}. A scalar type takes the first.
   *
   * @throws FeedException if a value has two readings, and the examples do not settle it
   */
  public @Nullable Object read(FieldType type, String key, List<String> texts) throws Misfit {
    return readTree(
        type,
        key,
        TreeReader.treeOf(
            type, type.takesWhole() || texts.isEmpty() ? texts : texts.subList(0, 1)));
  }

  /** The same for a nested value. */
  public @Nullable Object readTree(FieldType type, String key, @Nullable Object tree)
      throws Misfit {
    return new TreeReader(new Reading(key).reader, "a value").read(type, tree);
  }

  /** A reader for one value, so that what it makes of it does not depend on the values before. */
  private final class Reading {
    private final String key;
    private final ValueReader reader;

    Reading(String key) {
      this.key = key;
      reader =
          new ValueReader(
              key, settings, DocumentSchema.Kind.RECORDS, usualDecimalMark, this::survey);
    }

    private void survey() {
      for (String example : examples.getOrDefault(key, List.of())) {
        reader.witness(Types.DoubleType.get(), example);
        reader.witness(null, example);
      }
    }
  }
}
