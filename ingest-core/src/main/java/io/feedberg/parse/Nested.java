package io.feedberg.parse;

import io.feedberg.config.FieldType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An array or an object of a record, in one piece. The entry's fields hold the same values
 * flattened.
 *
 * @param value a tree of lists, maps, strings, {@link Literal}s and nulls
 * @param declared what a Parquet file says
 */
public record Nested(Kind kind, @Nullable Object value, @Nullable FieldType declared) {
  /** The member that holds the text of an element with attributes, or a scalar among objects. */
  public static final String VALUE = "value";

  public enum Kind {
    /** A JSON array, or a Parquet list or map. */
    ARRAY,
    /** An XML element that the record repeats, or that another record might. */
    ELEMENT,
    /** It stays flattened, unless a contract types it. */
    OBJECT
  }

  /** A JSON number or boolean, as it is written. */
  public record Literal(String text) {
    @Override
    public String toString() {
      return text;
    }
  }

  /**
   * The keys of all nested values that a field may lie in, and first its own. An element's key ends
   * in a slash, since a JSON name may hold what parts XML names, and the reverse.
   */
  public static List<String> keysCovering(String key) {
    List<String> keys = new ArrayList<>(List.of(key, ofElement(key)));
    for (int end = key.length() - 1; end > 0; end--) {
      if (key.charAt(end) == '.') {
        keys.add(key.substring(0, end));
      } else if (key.charAt(end) == '/' || key.charAt(end) == '@') {
        keys.add(ofElement(key.substring(0, end)));
      }
    }

    return keys;
  }

  /** The key of a whole XML element, from that of its text. */
  public static String ofElement(String key) {
    return key + "/";
  }
}
