package io.feedberg.merge;

import io.feedberg.conform.DocumentSchema;
import io.feedberg.conform.Field;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/**
 * The document that a version came from.
 *
 * @param fields the fields that its versions' bodies refer to, by position
 * @param order later documents of a feed have greater numbers
 */
public record Origin(
    String feed,
    String document,
    DocumentSchema schema,
    List<Field> fields,
    Instant fetched,
    long order)
    implements Serializable {

  public boolean hasPosts() {
    return schema.kind().isPosts();
  }

  /** Whether the id is all there is to an entry's identity. */
  public boolean isKeyed() {
    return schema.kind() != DocumentSchema.Kind.POSTS;
  }

  /** Whether a patch from here sets everything that one from the other document does. */
  boolean covers(Origin other) {
    return order == other.order
        || (Set.copyOf(schema.fields()).containsAll(other.schema.fields())
            && (schema.setsPublished() || !other.schema.setsPublished())
            && (schema.setsUpdated() || !other.schema.setsUpdated()));
  }

  public boolean hasPatches() {
    return schema.kind() == DocumentSchema.Kind.PATCHES;
  }
}
