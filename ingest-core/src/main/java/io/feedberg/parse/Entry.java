package io.feedberg.parse;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One entry as its publisher wrote it, in any format. All values are text, and none is empty.
 *
 * <p>A field's key says where it came from, so two different fields never share one: {@code
 * author_email}, {@code media:thumbnail@url}, {@code media:group/media:title}, {@code stats.views}.
 * What every feed dialect has in common stands under the keys named here.
 *
 * @param position where a person finds it: {@code row 12}, {@code line 3} or {@code entry 5}
 * @param fields each field's values, in document order; no values for an empty cell or a null
 * @param nested its arrays and objects by key, but for those within an array
 * @param fault why the entry cannot be loaded, if so; its fields then hold what could be read
 */
public record Entry(
    String position,
    Map<String, List<String>> fields,
    Map<String, Nested> nested,
    List<Enclosure> enclosures,
    @Nullable String fault) {
  public static final String GUID = "guid";
  public static final String TITLE = "title";
  public static final String LINK = "link";
  public static final String AUTHOR = "author";
  public static final String SUMMARY = "summary";
  public static final String CONTENT = "content";
  public static final String CATEGORIES = "categories";
  public static final String PUBLISHED = "published";
  public static final String UPDATED = "updated";

  /** An entry with nothing nested. */
  public Entry(
      String position,
      Map<String, List<String>> fields,
      List<Enclosure> enclosures,
      @Nullable String fault) {
    this(position, fields, Map.of(), enclosures, fault);
  }

  public @Nullable String first(String key) {
    List<String> values = fields.get(key);
    return values == null || values.isEmpty() ? null : values.get(0);
  }
}
