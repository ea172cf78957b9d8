package io.feedberg.conform;

import io.feedberg.parse.Enclosure;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An entry that is fit to be merged.
 *
 * @param id its key; a post's is provisional, since posts may share a guid or change it
 * @param position where a person finds it in its document, such as {@code row 12}
 * @param cells all other values, the guid, title, link, author, summary and content among them
 * @param isDeleted whether it only says that its row is gone
 */
public record Row(
    String id,
    String position,
    @Nullable Instant published,
    @Nullable Instant updated,
    List<String> categories,
    List<Enclosure> enclosures,
    List<Cell> cells,
    boolean isDeleted) {

  /** What the entry is filed under: when it was published, or else when it was updated. */
  public @Nullable Instant date() {
    return published != null ? published : updated;
  }

  /**
   * One field's values: in canonical text where it is typed, and none where it is empty.
   *
   * @param layout for an array, what its flattened fields leave unsaid. It is hashed in its place.
   */
  public record Cell(Field field, List<String> values, @Nullable String layout) {
    public Cell(Field field, List<String> values) {
      this(field, values, null);
    }
  }
}
