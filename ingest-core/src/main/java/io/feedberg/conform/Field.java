package io.feedberg.conform;

import java.io.Serializable;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/**
 * A source's field, and the column that it asks for.
 *
 * @param key the parser's key, or for a contract's field the name of its column
 * @param name the column's name, as {@link io.feedberg.config.Names} spells it
 * @param type what a contract or a Parquet file says; null for text that nobody typed
 * @param hashed false for a counter and the like, whose change alone is no edit
 * @param heading what the file's header says, where the key does not say all of it. {@code Margin
 *     %} and {@code Margin $} get their keys by position, and are told apart by this.
 */
public record Field(
    String key,
    String name,
    Type.@Nullable PrimitiveType type,
    Placement placement,
    boolean hashed,
    @Nullable String heading)
    implements Serializable {

  /** A field that its key alone identifies. */
  public Field(
      String key,
      String name,
      Type.@Nullable PrimitiveType type,
      Placement placement,
      boolean hashed) {
    this(key, name, type, placement, hashed, null);
  }

  /** Where a field's values go. */
  public enum Placement {
    /** A column for this key, within the caps on columns. */
    DISCOVERED,
    /** The column of this name and type, or the feed fails. */
    CONTRACTED,
    /** Only {@code _extra}. */
    EXTRA
  }
}
