package io.feedberg.conform;

import io.feedberg.conform.FieldResolver.Source;
import io.feedberg.parse.Entry;
import io.feedberg.parse.PlainText;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns one entry into one row. */
final class RowMaker {
  private final FieldResolver resolver;
  private final Identity identity;
  private final DeleteMarker marker;
  private final @Nullable ContractCheck contract;
  private final NestedCells nested;
  private final Field plainText;
  private final Set<FieldMapping> headerMappings;
  private final Map<String, UnreadDates> unreadDates = new LinkedHashMap<>();

  private record UnreadDates(long count, String position, String example) {}

  RowMaker(
      FieldResolver resolver,
      Identity identity,
      @Nullable ContractCheck contract,
      DeleteMarker marker,
      NestedCells nested) {
    this.nested = nested;
    // It changes with the HTML, so it is hashed only if that is.
    plainText =
        new Field(
            "#plain_text",
            "text",
            null,
            Field.Placement.DISCOVERED,
            !resolver.roles.ignored.contains(Entry.CONTENT)
                && !resolver.roles.ignored.contains(Entry.SUMMARY));
    this.marker = marker;
    this.resolver = resolver;
    this.identity = identity;
    this.contract = contract;
    this.headerMappings = headerMappings(resolver);
  }

  /**
   * The cells that every row of a file with a header has. A date column's spare is among them, so
   * that a delta which mends a date also clears its unreadable text.
   */
  private static Set<FieldMapping> headerMappings(FieldResolver resolver) {
    Map<FieldMapping, Source> met = new HashMap<>();
    Set<FieldMapping> mappings = new LinkedHashSet<>();
    for (Source source : resolver.sources()) {
      FieldMapping mapping = source.mapping();
      if (mapping.field != null) {
        mappings.add(mapping);
      }
      Source first = met.putIfAbsent(mapping, source);
      if (first != null) {
        mappings.add(source.preferred() ? first.spare() : source.spare());
      } else if (mapping.field == null && resolver.roles.isDate(mapping.name)) {
        mappings.add(source.spare());
      }
    }
    return mappings;
  }

  List<Field> headerFields() {
    return cells(Map.of()).stream().map(Row.Cell::field).toList();
  }

  Row make(Entry entry) throws BadEntry {
    if (entry.fault() != null) {
      throw new BadEntry(entry.fault());
    }
    Map<FieldMapping, Source> origins = new HashMap<>();
    Map<FieldMapping, List<String>> values = place(entry, origins);
    if (marker.isOn(values::get)) {
      return deletion(entry, values, origins);
    }
    Map<FieldMapping, List<String>> wholes =
        contract == null ? Map.of() : nested.typed(entry, values);
    if (contract != null) {
      contract.checkEntry(
          entry.position(), mapping -> values.containsKey(mapping) || wholes.containsKey(mapping));
    }
    FieldMapping publishedField = resolver.named(resolver.roles.published);
    FieldMapping updatedField = resolver.named(resolver.roles.updated);
    List<String> publishedTexts = values.get(publishedField);
    List<String> updatedTexts = values.get(updatedField);
    if (contract != null) {
      type(values, origins, entry.position());
    }
    String id = identity.of(entry, values);
    values.putAll(wholes);
    Instant published = date(origins.get(publishedField), publishedTexts, entry, values);
    Instant updated =
        resolver.roles.updated.equals(resolver.roles.published)
            ? published
            : date(origins.get(updatedField), updatedTexts, entry, values);
    List<String> categories =
        resolver.kind.isPosts()
            ? entry.fields().getOrDefault(Entry.CATEGORIES, List.of())
            : List.of();
    return new Row(
        id,
        entry.position(),
        published,
        updated,
        categories,
        entry.enclosures(),
        cells(entry, values),
        false);
  }

  private List<Row.Cell> cells(Entry entry, Map<FieldMapping, List<String>> values) {
    List<Row.Cell> cells = cells(values);
    if (!entry.nested().isEmpty()) {
      cells.addAll(0, nested.of(entry));
    }
    if (resolver.kind.isPosts() && resolver.feed.plainText()) {
      String html = entry.first(entry.first(Entry.CONTENT) == null ? Entry.SUMMARY : Entry.CONTENT);
      String text = html == null ? "" : PlainText.of(html);
      cells.add(new Row.Cell(plainText, text.isEmpty() ? List.of() : List.of(text)));
    }
    return cells;
  }

  /** A marker needs only its key, and its time. The contract is about rows that exist. */
  private Row deletion(
      Entry entry, Map<FieldMapping, List<String>> values, Map<FieldMapping, Source> origins)
      throws BadEntry {
    FieldMapping updatedField = resolver.named(resolver.roles.updated);
    Instant updated = date(origins.get(updatedField), values.get(updatedField), entry, values);
    return new Row(
        key(entry, values, origins),
        entry.position(),
        null,
        updated,
        List.of(),
        List.of(),
        List.of(),
        true);
  }

  /** The id of an entry that is rejected, if it has one that can be trusted. */
  @Nullable String idOfRejected(Entry entry) {
    if (entry.fault() != null || resolver.roles.key.isEmpty()) {
      return null;
    }
    try {
      Map<FieldMapping, Source> origins = new HashMap<>();
      return key(entry, place(entry, origins), origins);
    } catch (BadEntry unreadable) {
      return null;
    }
  }

  private String key(
      Entry entry, Map<FieldMapping, List<String>> values, Map<FieldMapping, Source> origins)
      throws BadEntry {
    values.keySet().removeIf(mapping -> !resolver.roles.key.contains(mapping.name));
    type(values, origins, entry.position());
    return identity.of(entry, values);
  }

  /** Of two keys with different values for one slot, the preferred or first wins. Both are kept. */
  private Map<FieldMapping, List<String>> place(Entry entry, Map<FieldMapping, Source> origins) {
    Map<FieldMapping, List<String>> values = new LinkedHashMap<>();
    for (Map.Entry<String, List<String>> field : entry.fields().entrySet()) {
      Source source = resolver.source(field.getKey());
      List<String> texts = field.getValue();
      if (texts.isEmpty()) {
        continue;
      }
      FieldMapping mapping = source.mapping();
      List<String> earlier = values.putIfAbsent(mapping, texts);
      if (earlier == null) {
        if (mapping.reader != null || resolver.roles.key.contains(mapping.name)) {
          origins.put(mapping, source);
        }
      } else if (!earlier.equals(texts)) {
        Source displaced = source.preferred() ? origins.replace(mapping, source) : null;
        if (displaced == null) {
          values.put(source.spare(), texts);
        } else {
          values.put(displaced.spare(), earlier);
          values.put(mapping, texts);
        }
      }
    }
    return values;
  }

  private static void type(
      Map<FieldMapping, List<String>> values, Map<FieldMapping, Source> origins, String position)
      throws BadEntry {
    for (Map.Entry<FieldMapping, List<String>> value : values.entrySet()) {
      Source source = origins.get(value.getKey());
      TypedField field = source == null ? null : source.typed();
      if (source == null || field == null) {
        continue;
      }
      List<String> typed = new ArrayList<>(value.getValue().size());
      for (String text : value.getValue()) {
        String canonical = field.canonical(text, position);
        if (canonical == null) {
          throw BadEntry.of(source.name(), new Misfit("", text, field.type()));
        }
        typed.add(canonical);
      }
      value.setValue(typed);
    }
  }

  /** The first readable value. Text that the instant does not stand for goes to the spare slot. */
  private @Nullable Instant date(
      @Nullable Source source,
      @Nullable List<String> texts,
      Entry entry,
      Map<FieldMapping, List<String>> values) {
    if (source == null || texts == null || source.mapping().reader == null) {
      return null;
    }
    Instant date = null;
    for (int i = 0; date == null && i < texts.size(); i++) {
      date = source.mapping().reader.publication(texts.get(i), entry.position());
    }
    if (date == null) {
      unreadDates.merge(
          source.name(),
          new UnreadDates(1, entry.position(), texts.get(0)),
          (first, next) -> new UnreadDates(first.count() + 1, first.position(), first.example()));
    }
    if (source.mapping().field == null && (date == null || texts.size() > 1)) {
      values.put(source.spare(), texts);
    }
    return date;
  }

  private List<Row.Cell> cells(Map<FieldMapping, List<String>> values) {
    Set<FieldMapping> mappings =
        resolver.kind == DocumentSchema.Kind.PATCHES ? headerMappings : values.keySet();
    List<Row.Cell> cells = new ArrayList<>(mappings.size());
    for (FieldMapping mapping : mappings) {
      if (mapping.field != null) {
        cells.add(new Row.Cell(mapping.field, values.getOrDefault(mapping, List.of())));
      }
    }
    return cells;
  }

  /** A line for each date field that had text which is no date. */
  List<String> notes() {
    List<String> notes = new ArrayList<>();
    unreadDates.forEach(
        (name, unread) ->
            notes.add(
                "%s has no readable date in %s %s (%s: %s); the text is kept, and date_format can say how to read it"
                    .formatted(
                        name,
                        unread.count(),
                        unread.count() == 1 ? "entry" : "entries",
                        unread.position(),
                        JsonText.excerpt(unread.example()))));
    return notes;
  }
}
