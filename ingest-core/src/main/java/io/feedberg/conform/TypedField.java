package io.feedberg.conform;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.feedberg.config.FieldType;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/**
 * Brings a field's values into the canonical text of the scalar type that the contract gives it.
 *
 * @param isPlainNumber whether the file declares numbers, which then have no local spelling
 * @param usual knows most of the values that are canonical already
 */
record TypedField(
    FieldType type, ValueReader reader, boolean isPlainNumber, @Nullable CanonicalBytes usual) {

  /**
   * Null for text, for a field without a type, and for one that takes a nested value.
   *
   * @param declared what a Parquet file says
   */
  static @Nullable TypedField of(FieldMapping mapping, Type.@Nullable PrimitiveType declared) {
    FieldType type = mapping.promisedType();
    if (type == null
        || mapping.reader == null
        || type.takesWhole()
        || type.equals(FieldType.string())) {
      return null;
    }
    boolean isPlainNumber =
        ValueReader.isNumeric(declared)
            && type instanceof FieldType.Primitive
            && ValueReader.isNumeric(type.stored());
    return new TypedField(type, mapping.reader, isPlainNumber, mapping.reader.unchanged(type));
  }

  /** False also where it cannot tell at a glance. */
  boolean isCanonical(byte[] text, int start, int end) {
    return usual != null && start < end && usual.read(text, start, end) != CanonicalBytes.NONE;
  }

  /** Null where the value is not of the type. */
  @Nullable String canonical(String text, String position) {
    if (usual != null) {
      byte[] utf8 = text.getBytes(UTF_8);
      if (isCanonical(utf8, 0, utf8.length)) {
        return text;
      }
    }
    return isPlainNumber
        ? ValueReader.number(type.stored().asPrimitiveType(), text)
        : reader.canonical(type, text, position);
  }
}
