package io.feedberg.conform;

import io.feedberg.config.Contract;
import io.feedberg.config.Feed;
import io.feedberg.config.FeedException;
import io.feedberg.config.Limits;
import io.feedberg.config.Names;
import io.feedberg.conform.Field.Placement;
import io.feedberg.parse.Document;
import io.feedberg.parse.Entry;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** Decides, once for each key of a document, where its values go. */
final class FieldResolver {
  private static final Set<String> STANDARD =
      Set.of(Entry.GUID, Entry.TITLE, Entry.LINK, Entry.AUTHOR, Entry.SUMMARY, Entry.CONTENT);
  private static final Set<String> RESERVED =
      Set.of("feed", "id", Entry.PUBLISHED, Entry.UPDATED, Entry.CATEGORIES, "enclosures");
  private static final List<String> COUNTERS =
      List.of(
          "slash:comments",
          "thr:total",
          "thr:count",
          "thr:updated",
          "media:statistics",
          "media:starRating");

  /**
   * One key of the document.
   *
   * @param name its own spelling, before any alias is resolved
   * @param spare for a value that the slot cannot take: an unreadable date, or a second opinion
   * @param declared what a Parquet file says
   * @param preferred whether it takes the slot from a key that is only spelled alike
   */
  record Source(
      String name,
      FieldMapping mapping,
      FieldMapping spare,
      Type.@Nullable PrimitiveType declared,
      boolean preferred) {}

  final DocumentSchema.Kind kind;
  final FieldRoles roles;
  final List<String> header;

  private final Document.Entries document;
  private final Feed feed;
  private final Map<String, Type.PrimitiveType> types;
  private final Map<String, String> headings;
  private final @Nullable Character usualDecimalMark;
  private final Map<String, Source> sources = new LinkedHashMap<>();
  private final Map<String, FieldMapping> named = new HashMap<>();
  private boolean surveyed;

  FieldResolver(Document.Entries document, Feed feed) {
    this.document = document;
    this.feed = feed;
    if (document instanceof Document.Records records) {
      header = records.header();
      types = records.types();
      headings = records.headings();
      usualDecimalMark = records.hasLocalNumbers() ? null : '.';
      kind = header.isEmpty() ? DocumentSchema.Kind.RECORDS : DocumentSchema.Kind.PATCHES;
    } else {
      header = List.of();
      types = Map.of();
      headings = Map.of();
      usualDecimalMark = '.';
      kind = feed.key().isEmpty() ? DocumentSchema.Kind.POSTS : DocumentSchema.Kind.KEYED_POSTS;
    }
    roles = new FieldRoles(feed, kind);
    header.forEach(this::source);
  }

  Source source(String key) {
    Source source = sources.get(key);
    if (source == null) {
      if (sources.size() == Limits.FIELDS) {
        throw new FeedException("it has more than " + Limits.FIELDS + " different field names");
      }
      source = newSource(key);
      sources.put(key, source);
    }
    return source;
  }

  /** The keys met so far. */
  Collection<Source> sources() {
    return sources.values();
  }

  /** The slot of a field that a setting or the contract names, once the document has shown it. */
  @Nullable FieldMapping named(String name) {
    return named.get(name);
  }

  /** Whether neither the contract, a setting nor the feed's format accounts for the field. */
  boolean isUnforeseen(FieldMapping mapping) {
    return mapping.term == null
        && !roles.isConsumed(mapping.name)
        && !roles.key.contains(mapping.name)
        && !roles.markers.contains(mapping.name)
        && !(kind.isPosts() && isCommon(mapping.name));
  }

  private static boolean isCommon(String name) {
    return STANDARD.contains(name)
        || name.equals(Entry.PUBLISHED)
        || name.equals(Entry.UPDATED)
        || name.equals(Entry.CATEGORIES);
  }

  private Source newSource(String key) {
    String own = Names.of(key);
    // A post's parser has already chosen the title: a <Title> beside it is another field.
    boolean lookalike = kind.isPosts() && isCommon(own) && !own.equals(key);
    String name = roles.resolve(lookalike ? aside(own) : key);
    boolean shared =
        roles.term(name) != null
            || STANDARD.contains(name)
            || roles.isConsumed(name)
            || roles.markers.contains(name)
            || roles.key.contains(name);
    FieldMapping mapping =
        shared ? named.computeIfAbsent(name, n -> newMapping(key, n)) : newMapping(key, name);
    return new Source(own, mapping, spare(key, own, mapping), types.get(key), roles.spellsKey(key));
  }

  private FieldMapping newMapping(String key, String name) {
    Contract.Term term = roles.term(name);
    boolean ignored = roles.ignored.contains(name) || COUNTERS.stream().anyMatch(key::contains);
    ValueReader reader =
        term != null || roles.isDate(name)
            ? new ValueReader(name, feed, kind, usualDecimalMark, this::survey)
            : null;
    Field field = term == null ? discovered(key, name) : contracted(key, name, term);
    return new FieldMapping(name, ignored ? unhashed(field) : field, term, reader, ignored);
  }

  private @Nullable Field contracted(String key, String name, Contract.Term term) {
    String column = FieldRoles.columnOf(term);
    if (RESERVED.contains(column)) {
      if (roles.isConsumed(name)) {
        return null;
      }
      column = aside(column);
    }
    // An alias is the same field under whatever heading.
    String heading = key.equals(name) ? headings.get(key) : null;
    return new Field(column, column, term.type(), Placement.CONTRACTED, isHashed(name), heading);
  }

  private @Nullable Field discovered(String key, String name) {
    if (roles.isConsumed(name)) {
      return null;
    }
    boolean taken = roles.isContractColumn(name);
    if (STANDARD.contains(name) && !taken) {
      return new Field(name, name, null, Placement.DISCOVERED, isHashed(name));
    }
    boolean extra =
        feed.contract() != null
            && feed.contract().newFields() == Contract.NewFields.EXTRA
            && !roles.key.contains(name);
    return new Field(
        taken ? aside(key) : key,
        taken || RESERVED.contains(name) ? aside(name) : name,
        types.get(key),
        extra ? Placement.EXTRA : Placement.DISCOVERED,
        isHashed(name),
        headings.get(key));
  }

  private FieldMapping spare(String key, String own, FieldMapping mapping) {
    boolean clashes = mapping.field != null && mapping.field.key().equals(key);
    Field field =
        new Field(
            clashes ? aside(key) : key,
            clashes || RESERVED.contains(own) || STANDARD.contains(own) ? aside(own) : own,
            null,
            Placement.EXTRA,
            !mapping.ignored && isHashed(mapping.name));
    return new FieldMapping(field.name(), field, null, null, mapping.ignored);
  }

  private boolean isHashed(String name) {
    return !(kind.isPosts() && (name.equals(Entry.GUID) || name.equals(roles.updated)));
  }

  private static @Nullable Field unhashed(@Nullable Field field) {
    return field == null
        ? null
        : new Field(
            field.key(), field.name(), field.type(), field.placement(), false, field.heading());
  }

  private static String aside(String name) {
    return "source_" + name;
  }

  /** Shows every reader all of its values. One more pass thus serves all fields that need it. */
  private void survey() {
    if (surveyed) {
      return;
    }
    surveyed = true;
    document.scan(
        entry -> {
          if (entry.fault() == null) {
            entry.fields().forEach(this::witness);
          }
          return true;
        });
  }

  private void witness(String key, List<String> values) {
    FieldMapping mapping = source(key).mapping();
    Type type = mapping.promisedType();
    boolean plainText = type != null && type.typeId() == Type.TypeID.STRING;
    if (mapping.reader != null && (!plainText || roles.isDate(mapping.name))) {
      for (String value : values) {
        mapping.reader.witness(type, value);
      }
    }
  }
}
