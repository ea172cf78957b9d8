package io.feedberg.admin.init;

import io.feedberg.config.Feed;
import io.feedberg.config.FieldType;
import io.feedberg.config.Names;
import io.feedberg.conform.TypeProposals;
import io.feedberg.parse.Document;
import java.util.LinkedHashMap;
import java.util.Map;

/** What a source's records show of their fields. */
final class FieldSurvey {
  final TypeProposals types;
  final Map<String, Seen> fields = new LinkedHashMap<>();
  long records;
  boolean hasNested;

  /** One flattened field. */
  static final class Seen {
    final String name;
    FieldType declared = FieldType.string();
    long filled;
    boolean repeats;

    /** The least share of one document's records that have a value. */
    double leastShare = 1;

    private long filledBefore;

    private Seen(String name) {
      this.name = name;
    }
  }

  FieldSurvey(Feed feed) {

    types = new TypeProposals(feed);
  }

  void add(Document.Records document) {
    long before = records;
    document.header().forEach(key -> seen(key, before));
    document.types().forEach((key, type) -> seen(key, before).declared = FieldType.of(type));
    document.scan(
        entry -> {
          if (entry.fault() != null) {
            return true;
          }
          records++;
          hasNested |= !entry.nested().isEmpty();
          entry
              .fields()
              .forEach(
                  (key, values) -> {
                    Seen field = seen(key, before);
                    field.filled += values.isEmpty() ? 0 : 1;
                    field.repeats |= values.size() > 1;
                    types.add(field.name, values);
                  });
          return true;
        });
    types.endDocument();
    for (Seen field : fields.values()) {
      field.leastShare =
          Math.min(
              field.leastShare,
              (double) (field.filled - field.filledBefore) / Math.max(1, records - before));
      field.filledBefore = field.filled;
    }
  }

  private Seen seen(String key, long recordsOfEarlierDocuments) {
    return fields.computeIfAbsent(
        key,
        absent -> {
          Seen field = new Seen(Names.of(key));
          field.leastShare = recordsOfEarlierDocuments > 0 ? 0 : 1;
          return field;
        });
  }
}
