package io.feedberg.conform;

import io.feedberg.config.FieldType;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A source's field, and the column that it asks for.
 *
 * @param key the parser's key, or for a contract's field the name of its column
 * @param name the column's name, as {@link io.feedberg.config.Names} spells it
 * @param type what a contract or a Parquet file says, or an array's values show; null for text that
 *     nobody typed
 * @param hashed false for a counter and the like, whose change alone is no edit
 * @param heading null where the key says all that the file's header does
 */
public record Field(
    String key,
    String name,
    @Nullable FieldType type,
    Placement placement,
    boolean hashed,
    @Nullable Heading heading)
    implements Serializable {

  /** A field that its key alone identifies. */
  public Field(
      String key, String name, @Nullable FieldType type, Placement placement, boolean hashed) {
    this(key, name, type, placement, hashed, null);
  }

  /**
   * What tells {@code Margin %} from {@code Margin $}, which get their keys by position.
   *
   * @param keyIsInId whether ids are made from that key, so that the position must not change
   */
  public record Heading(String text, boolean keyIsInId) implements Serializable {}

  /** Where a field's values go. */
  public enum Placement {
    /** A column for this key, within the caps on columns. */
    DISCOVERED,
    /** The column of this name and type, or the feed fails. */
    CONTRACTED,
    /** A nested column for this key, if there is one. Other fields have its values flattened. */
    NESTED,
    /** The column for this key, if there is one. A contract's nested field has its values too. */
    FLATTENED,
    /** Only {@code _extra}. */
    EXTRA
  }

  /** Whether its one value is a tree, as {@link JsonTrees} writes it. */
  public boolean holdsTree() {
    return placement == Placement.NESTED
        || (placement == Placement.CONTRACTED && type != null && type.isNested());
  }

  Field withType(@Nullable FieldType other) {
    return new Field(key, name, other, placement, hashed, heading);
  }
}
