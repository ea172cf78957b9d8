package io.feedberg.table;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * One difference between two schemas.
 *
 * @param schemaId the later schema
 * @param previous the name before a rename, or the type before it changed
 * @param feed the feed behind it; null where a person made it
 */
public record SchemaChange(
    int schemaId,
    Kind kind,
    String column,
    String type,
    @Nullable String previous,
    @Nullable String feed)
    implements Serializable {
  public enum Kind {
    ADDED,
    RENAMED,
    RETYPED,
    DROPPED
  }
}
