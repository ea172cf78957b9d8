package io.feedberg.merge;

import io.feedberg.conform.DocumentSchema;
import io.feedberg.conform.Field;
import io.feedberg.state.KeySetting;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The document that a version came from.
 *
 * @param name the file's name or the page's number, for messages
 * @param delivery the name of the delivery that it belongs to; null for a feed's posts
 * @param fields the fields that its versions' bodies refer to, by position
 * @param order later documents of a feed have greater numbers
 */
public record SourceDocument(
    String feed,
    String name,
    @Nullable String delivery,
    KeySetting key,
    DocumentSchema schema,
    List<Field> fields,
    long entries,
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

  /** Whether its entries leave a stored row's other columns as they are. */
  public boolean hasPatches() {
    return schema.kind() == DocumentSchema.Kind.PATCHES;
  }
}
