package io.feedberg.conform;

import io.feedberg.config.Contract;
import io.feedberg.config.Feed;
import io.feedberg.config.FeedException;
import io.feedberg.config.FieldType;
import io.feedberg.config.Limits;
import io.feedberg.config.Names;
import io.feedberg.conform.Field.Placement;
import io.feedberg.parse.Document;
import io.feedberg.parse.Entry;
import io.feedberg.parse.Nested;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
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
   * @param typed null where its values stay as they are written, or are taken whole
   * @param preferred whether it takes the slot from a key that is only spelled alike
   */
  record Source(
      String name,
      FieldMapping mapping,
      FieldMapping spare,
      @Nullable TypedField typed,
      boolean preferred) {}

  final DocumentSchema.Kind kind;
  final FieldRoles roles;
  final List<String> header;

  final Feed feed;
  final @Nullable Character usualDecimalMark;

  private final Document.Entries document;
  private final Map<String, Type.PrimitiveType> types;
  private final Map<String, String> headings;

  private final Map<String, Source> sources = new LinkedHashMap<>();
  private final Map<String, FieldMapping> named = new HashMap<>();

  private final Set<String> takenWhole = new HashSet<>();
  private boolean surveyed;
  private @Nullable RuntimeException surveyFailure;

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
    if (declaresTypes()) {
      header.forEach(
          key ->
              Nested.keysCovering(key).stream()
                  .filter(outer -> key.startsWith(outer + "."))
                  .forEach(this::meet));
    }
    header.forEach(this::source);
  }

  /**
   * Notes the entry's nested values, which must come before their flattened fields are resolved.
   */
  void meet(Entry entry) {
    if (feed.contract() != null) {
      entry.nested().keySet().forEach(this::meet);
    }
  }

  private void meet(String key) {
    if (!takenWhole.contains(key) && isTakenWhole(key)) {
      takenWhole.add(key);
      source(key);
    }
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

  /** Whether a contract's nested or {@code json} field takes the value at this key whole. */
  boolean isTakenWhole(String key) {
    Contract.Term term = roles.term(roles.resolve(key));
    return term != null && term.type().takesWhole();
  }

  /** The field for an array as a whole; null where a setting or the contract wants it flattened. */
  @Nullable Field wholeField(String key) {
    String name = roles.resolve(key);
    boolean isFlattened =
        roles.isConsumed(name)
            || roles.term(name) != null
            || (feed.contract() != null && feed.contract().newFields() == Contract.NewFields.EXTRA)
            || isWithinTerm(key);
    if (isFlattened) {
      return null;
    }
    boolean isReserved =
        RESERVED.contains(name) || STANDARD.contains(name) || roles.isContractColumn(name);
    return new Field(
        key,
        isReserved ? aside(name) : name,
        null,
        Placement.NESTED,
        !roles.ignored.contains(name));
  }

  /** Whether the contract names a flattened member of the value at this key. */
  boolean hasTermWithin(String key) {
    return feed.contract() != null
        && sources.entrySet().stream()
            .anyMatch(
                source ->
                    source.getValue().mapping().term != null
                        && Nested.keysCovering(source.getKey()).contains(key));
  }

  private boolean isWithinTerm(String key) {
    return !takenWhole.isEmpty() && !Collections.disjoint(Nested.keysCovering(key), takenWhole);
  }

  boolean declaresTypes() {
    return !types.isEmpty();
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
        && mapping.field != null
        && mapping.field.placement() != Placement.FLATTENED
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
    FieldMapping mapping;
    if (shared) {
      mapping = named.computeIfAbsent(name, n -> newMapping(key, n));
    } else if (isWithinTerm(key)) {
      // The contract's field has these values, and is hashed for them.
      Field field = new Field(key, name, declaredType(key), Placement.FLATTENED, false);
      mapping = new FieldMapping(name, field, null, null, false);
    } else {
      mapping = newMapping(key, name);
    }
    return new Source(
        own,
        mapping,
        spare(key, own, mapping),
        TypedField.of(mapping, types.get(key)),
        roles.spellsKey(key));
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
    Field.Heading heading = key.equals(name) ? heading(key) : null;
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
        declaredType(key),
        extra ? Placement.EXTRA : Placement.DISCOVERED,
        isHashed(name),
        heading(key));
  }

  private @Nullable FieldType declaredType(String key) {
    return types.containsKey(key) ? new FieldType.Primitive(types.get(key)) : null;
  }

  private Field.@Nullable Heading heading(String key) {
    String text = headings.get(key);
    return text == null ? null : new Field.Heading(text, roles.key.isEmpty());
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
  private synchronized void survey() {
    if (!surveyed) {
      surveyed = true;
      try {
        witnessAll();
      } catch (RuntimeException e) {
        surveyFailure = e;
      }
    }
    // Each later value in doubt fails alike, without another pass.
    if (surveyFailure != null) {
      throw surveyFailure;
    }
  }

  private void witnessAll() {
    document.scan(
        entry -> {
          if (entry.fault() == null) {
            meet(entry);
            entry.fields().forEach(this::witness);
            entry
                .nested()
                .forEach(
                    (key, nested) -> {
                      if (isTakenWhole(key)) {
                        witnessTree(source(key).mapping(), nested.value());
                      }
                    });
          }
          return true;
        });
  }

  private void witness(String key, List<String> values) {
    FieldMapping mapping = source(key).mapping();
    FieldType type = mapping.promisedType();
    if (type != null && type.isNested()) {
      values.forEach(value -> witnessTree(mapping, JsonTrees.readIfNested(value)));
    } else if (mapping.reader != null
        && (!FieldType.string().equals(type) || roles.isDate(mapping.name))) {
      for (String value : values) {
        mapping.reader.witness(type == null ? null : type.stored(), value);
      }
    }
  }

  private static void witnessTree(FieldMapping mapping, @Nullable Object tree) {
    if (mapping.reader != null && mapping.term != null) {
      TreeReader.witness(mapping.reader, mapping.term.type(), tree);
    }
  }
}
