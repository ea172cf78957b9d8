package io.feedberg.table;

import static org.apache.iceberg.types.Types.NestedField.optional;

import java.util.Collections;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** feedberg's own columns, in the order in which a table has them. */
public enum Column {
  FEED(1, text(), "The feed's name"),
  ID(2, text(), "The entry's key within its feed"),
  GUID(3, text(), "The publisher's identifier"),
  TITLE(4, text(), "Plain text"),
  LINK(5, text(), "An absolute address"),
  AUTHOR(6, text(), "Authors, joined by commas"),
  SUMMARY(7, text(), "The publisher's HTML"),
  CONTENT(8, text(), "The publisher's HTML"),
  CATEGORIES(9, Types.ListType.ofRequired(101, text()), "Tags and categories"),
  ENCLOSURES(
      10,
      Types.ListType.ofRequired(
          102,
          Types.StructType.of(
              optional(103, "url", text()),
              optional(104, "type", text()),
              optional(105, "length", Types.LongType.get()))),
      "Attached files"),
  PUBLISHED(11, time(), "Falls back to updated; null with neither"),
  UPDATED(12, time(), "When the publisher last edited it"),
  _EXTRA(
      13,
      Types.MapType.ofRequired(106, 107, text(), Types.ListType.ofRequired(108, text())),
      "Values that found no column"),
  _HASH(14, text(), "A digest of the fields whose change is an edit"),
  _REVISION(15, Types.IntegerType.get(), "1, and one more for each edit"),
  _FIRST_SEEN(16, time(), "When the first version was fetched"),
  _LAST_CHANGED(17, time(), "When this version was fetched"),
  _RUN_ID(18, text(), "The run that wrote this version"),
  _SOURCE(19, text(), "The file that last changed the row, relative to its folder");

  /** Those that only posts need. */
  public static final Set<Column> OF_POSTS =
      Collections.unmodifiableSet(EnumSet.range(GUID, ENCLOSURES));

  @SuppressWarnings("ImmutableEnumChecker") // Iceberg's types are immutable, but do not say so.
  private final Types.NestedField field;

  Column(int id, Type type, String doc) {
    field =
        Types.NestedField.builder()
            .withId(id)
            .withName(name().toLowerCase(Locale.ROOT))
            .ofType(type)
            .isOptional(id > 2)
            .withDoc(doc)
            .build();
  }

  /** The column as it is created. A table may since have renamed it. */
  public Types.NestedField field() {
    return field;
  }

  public String originalName() {
    return field.name();
  }

  /** Whether a table may lack it until an entry needs it. */
  boolean isAddedOnDemand() {
    return OF_POSTS.contains(this) || this == _SOURCE;
  }

  /** Whether it holds what a source says, other than the key. */
  boolean holdsValues() {
    return compareTo(GUID) >= 0 && compareTo(UPDATED) <= 0;
  }

  /** Whether a source's field of the same name fills it as plain text. */
  boolean isText() {
    return compareTo(GUID) >= 0 && compareTo(CONTENT) <= 0;
  }

  private static Type text() {
    return Types.StringType.get();
  }

  private static Type time() {
    return Types.TimestampType.withZone();
  }
}
