package io.feedberg.parse;

import io.feedberg.config.Feed;
import io.feedberg.config.FeedException;
import io.feedberg.source.Payload;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;

/**
 * Records of any format, with their folders' fields added and the feed's {@code null_values}
 * emptied.
 *
 * @param folders the fields that the file's folders give, and its header does not
 */
record AmendedRecords(Document.Records records, Map<String, String> folders, Set<String> nulls)
    implements Document.Records {
  static Document.Records of(Document.Records records, Payload payload, Feed feed) {
    Boolean wanted = feed.layout().folderFields();
    Map<String, String> folders =
        new LinkedHashMap<>(Objects.equals(wanted, false) ? Map.of() : payload.folderFields());
    records.header().forEach(folders::remove);
    if (wanted == null && !folders.isEmpty() && feed.key().contains("*")) {
      throw new FeedException(
          ("its folders give %s, which `key: \"*\"` would make part of each id: set `folder_fields: true`, or `folder_fields: false`"
                  + " if the table has these records without it, or they would be there twice")
              .formatted(String.join(", ", folders.keySet())));
    }
    List<String> nulls = feed.layout().nullValues();
    return folders.isEmpty() && nulls.isEmpty()
        ? records
        : new AmendedRecords(records, folders, Set.copyOf(nulls));
  }

  @Override
  public void scan(Predicate<Entry> visitor) {
    records.scan(entry -> visitor.test(amended(entry)));
  }

  @Override
  public boolean hasBlocks() {
    return records.hasBlocks();
  }

  @Override
  public void scanBlocks(Consumer<CellBlock> visitor) {
    List<String> header = header();
    records.scanBlocks(
        block ->
            visitor.accept(
                block.amended(header, List.copyOf(folders.values()), nulls, this::amended)));
  }

  private Entry amended(Entry entry) {
    Map<String, List<String>> fields = new LinkedHashMap<>(entry.fields());
    folders.forEach(
        (name, value) -> fields.putIfAbsent(name, value.isEmpty() ? List.of() : List.of(value)));
    if (!nulls.isEmpty()) {
      fields.replaceAll(
          (key, values) ->
              Collections.disjoint(nulls, values)
                  ? values
                  : values.stream().filter(value -> !nulls.contains(value)).toList());
    }
    return new Entry(entry.position(), fields, entry.nested(), entry.enclosures(), entry.fault());
  }

  @Override
  public List<String> header() {
    List<String> own = records.header();
    return own.isEmpty() ? own : Stream.concat(own.stream(), folders.keySet().stream()).toList();
  }

  @Override
  public Map<String, String> headings() {
    return records.headings();
  }

  @Override
  public boolean hasLocalNumbers() {
    return records.hasLocalNumbers();
  }

  @Override
  public Map<String, Type.PrimitiveType> types() {
    return records.types();
  }

  @Override
  public Envelope envelope() {
    return records.envelope();
  }
}
