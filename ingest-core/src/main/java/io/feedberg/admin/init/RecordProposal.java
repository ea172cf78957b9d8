package io.feedberg.admin.init;

import io.feedberg.config.Contract;
import io.feedberg.config.ContractFile;
import io.feedberg.config.Feed;
import io.feedberg.config.FeedException;
import io.feedberg.config.FieldType;
import io.feedberg.config.Limits;
import io.feedberg.config.Names;
import io.feedberg.conform.Field;
import io.feedberg.parse.Entry;
import io.feedberg.parse.Nested;
import io.feedberg.table.ContractDraft;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Proposes the key, the date, the null spellings and the types of a source of records. */
final class RecordProposal {
  private static final Pattern KEY_NAME =
      Pattern.compile("(.*_)?(id|uuid|guid|key|sku|ref|reference|number|no|nr)");
  private static final Pattern EVENT_NAME =
      Pattern.compile(".*(publish|creat|open|order|issued).*|date|day|time(stamp)?");
  private static final Pattern OTHER_DATE = Pattern.compile(".*(birth|dob|expir|due|until).*");
  private static final int KEY_FIELDS = 4;

  private final SourceSample sample;
  private final Map<String, Object> settings;
  private final List<String> findings;
  private final FieldSurvey survey;
  private final Set<String> nulls;
  private final Feed.Builder feed;

  /** It adds to the settings and the findings. */
  RecordProposal(
      SourceSample sample, Feed reading, Map<String, Object> settings, List<String> findings) {
    this.sample = sample;
    this.settings = settings;
    this.findings = findings;
    FieldSurvey first = survey(reading);
    nulls = first.types.nullSpellings();
    feed = reading.toBuilder();
    if (!nulls.isEmpty()) {
      nulls.addAll(reading.layout().nullValues());
      feed.layout(layout -> layout.nullValues(List.copyOf(nulls)));
      settings.put("null_values", List.copyOf(nulls));
      findings.add(
          "Among numbers or dates, no value is spelled " + String.join(" or ", nulls) + ".");
    }
    survey = nulls.isEmpty() ? first : survey(feed.build());
    if (survey.records == 0) {
      throw new FeedException("it has no records to go by");
    }
    findings.add(
        0,
        "Records in %s: %s, with %s fields."
            .formatted(sample.describe(), survey.records, survey.fields.size()));
  }

  private FieldSurvey survey(Feed reading) {
    FieldSurvey fields = new FieldSurvey(reading);
    sample.forEach(reading, fields::add);
    return fields;
  }

  /** The contract's text. The sample has been read under it. */
  String contract(LocalDate today) {
    Map<String, Field> arrays = survey.hasNested ? Trial.of(sample, feed.build()).arrays : Map.of();
    List<FieldSurvey.Seen> scalars =
        survey.fields.entrySet().stream()
            .filter(field -> arrayOf(field.getKey(), arrays) == null && isUsable(field.getValue()))
            .map(Map.Entry::getValue)
            .toList();
    List<String> key = key(scalars);
    proposeDate(scalars);
    Map<String, Contract.Term> terms = new LinkedHashMap<>();
    Map<String, String> comments = new HashMap<>();
    survey.fields.forEach(
        (path, field) -> {
          Field array = arrayOf(path, arrays);
          if (terms.size() >= Limits.COLUMNS_PER_FEED) {
            return;
          } else if (array != null && array.name().equals(Names.of(array.key()))) {
            FieldType type =
                survey.types.refine(array.name(), Objects.requireNonNull(array.type()), nulls);
            terms.putIfAbsent(
                array.name(), new Contract.Term(array.name(), type, false, 0, List.of(), null));
          } else if (scalars.contains(field)) {
            terms.put(field.name, term(field, key));
            String doubt = survey.types.doubt(field.name, nulls);
            comments.put(
                field.name,
                field.filled * 100 / survey.records
                    + "% filled"
                    + (doubt == null ? "" : "; " + doubt));
          }
        });
    Contract contract =
        new Contract(
            1,
            Contract.NewFields.EVOLVE,
            Contract.BadEntries.REJECT,
            0,
            List.copyOf(terms.values()),
            Map.of(1, "Proposed on %s from %s records".formatted(today, survey.records)));
    check(Trial.of(sample, feed.contract(contract).build()));
    return "# A record with a value of the wrong type goes to the rejects table.\n"
        + "# A file fails if it fills a field less often than `populated`; remove that where deltas omit the field.\n"
        + ContractFile.render(contract, comments);
  }

  private static @Nullable Field arrayOf(String key, Map<String, Field> arrays) {
    return Nested.keysCovering(key).stream()
        .map(arrays::get)
        .filter(Objects::nonNull)
        .reduce((inner, outer) -> outer)
        .orElse(null);
  }

  /** A contract cannot tell two fields of one name apart, and an empty one may yet be anything. */
  private boolean isUsable(FieldSurvey.Seen field) {
    return field.filled > 0
        && !field.repeats
        && survey.fields.values().stream().filter(other -> other.name.equals(field.name)).count()
            == 1;
  }

  private FieldType typeOf(FieldSurvey.Seen field) {
    return survey.types.refine(field.name, field.declared, nulls);
  }

  /** A key stays as it is written, and so does what fills one of the table's own text columns. */
  private Contract.Term term(FieldSurvey.Seen field, List<String> key) {
    boolean isKey = key.equals(List.of(field.name));
    boolean isText = isKey || ContractDraft.isAlwaysText(field.name);
    return new Contract.Term(
        field.name,
        isText ? FieldType.string() : typeOf(field),
        isKey,
        isKey ? 0 : ContractDraft.threshold(field.leastShare),
        List.of(),
        null);
  }

  /**
   * An amount may be unique by chance, so only fields named like a key, or the first, are tried.
   */
  private List<String> key(List<FieldSurvey.Seen> scalars) {
    List<FieldSurvey.Seen> full = scalars.stream().filter(field -> field.leastShare == 1).toList();
    List<FieldSurvey.Seen> parts =
        full.stream()
            .filter(
                field ->
                    KEY_NAME.matcher(field.name).matches()
                        || (scalars.indexOf(field) < 2
                            && !(typeOf(field).stored() instanceof Types.DecimalType)))
            .sorted(Comparator.comparing(field -> !field.name.equals("id")))
            .limit(KEY_FIELDS)
            .toList();
    List<List<String>> candidates = new ArrayList<>();
    parts.stream()
        .filter(
            field ->
                KEY_NAME.matcher(field.name).matches()
                    || (scalars.indexOf(field) == 0 && !isDate(field)))
        .forEach(field -> candidates.add(List.of(field.name)));
    for (int second = 1; second < parts.size(); second++) {
      for (int first = 0; first < second; first++) {
        candidates.add(List.of(parts.get(first).name, parts.get(second).name));
      }
    }
    List<String> key =
        candidates.stream()
            .filter(candidate -> !Trial.of(sample, feed.key(candidate).build()).hasRepeatedKeys)
            .findFirst()
            .orElse(List.of("*"));
    feed.key(key);
    settings.put("key", key.size() == 1 ? key.get(0) : key);
    findings.add(
        key.contains("*")
            ? "No likely key is unique, so the whole record is the key, and an edited record will be a new row."
            : "The key is "
                + String.join(" with ", key)
                + ", which no two records of a file share.");
    return key;
  }

  private boolean isDate(FieldSurvey.Seen field) {
    return typeOf(field).stored() instanceof Types.DateType
        || typeOf(field).stored() instanceof Types.TimestampType;
  }

  private void proposeDate(List<FieldSurvey.Seen> scalars) {
    scalars.stream()
        .filter(
            field ->
                isDate(field)
                    && field.filled * 2 > survey.records
                    && !OTHER_DATE.matcher(field.name).matches())
        .min(
            Comparator.comparing((FieldSurvey.Seen field) -> !field.name.equals(Entry.PUBLISHED))
                .thenComparing(field -> !EVENT_NAME.matcher(field.name).matches()))
        .ifPresent(
            field -> {
              feed.published(field.name);
              settings.put("published", field.name);
              findings.add("Rows are dated by " + field.name + ".");
            });
  }

  private void check(Trial trial) {
    if (trial.rejected > 0) {
      findings.add(
          "Records that a run would reject: %s. The first is %s"
              .formatted(trial.rejected, trial.firstRejection));
    }
    long days =
        trial.oldest.isAfter(trial.newest)
            ? 0
            : Duration.between(trial.oldest, trial.newest).toDays();
    if (days > 366) {
      String unit = days > 20 * 366 ? "year" : "month";
      settings.put("partition_by", List.of(unit + "(published)"));
      findings.add("The dates span %s days, so a partition is a %s.".formatted(days, unit));
    }
  }
}
