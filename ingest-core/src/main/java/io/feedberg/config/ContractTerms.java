package io.feedberg.config;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a contract's {@code fields}, and checks that each has its own names and its own column. */
final class ContractTerms {
  private static final List<String> KEYS =
      List.of("type", "required", "populated", "aliases", "column");
  private static final Set<String> KEY_COLUMNS = Set.of("feed", "id");

  private final Map<String, String> fieldsByName = new HashMap<>();
  private final Map<String, String> fieldsByColumn = new HashMap<>();

  private ContractTerms() {}

  static List<Contract.Term> read(Yaml fields) {
    ContractTerms taken = new ContractTerms();
    List<Contract.Term> terms = new ArrayList<>();
    for (Yaml field : fields.entries().values()) {
      Contract.Term term = term(field);
      taken.claimNames(term, field);
      taken.claimColumn(term, field);
      terms.add(term);
    }
    return List.copyOf(terms);
  }

  private static Contract.Term term(Yaml field) {
    if (field.isScalar()) {
      FieldType type = type(field.isNull() ? null : field);
      return new Contract.Term(field.key(), type, false, 0, List.of(), null);
    }
    // The type comes first, since an unquoted decimal(12,2) leaves a stray key behind.
    FieldType type = type(field.entries().get("type"));
    Map<String, Yaml> settings = field.settings(KEYS);
    return new Contract.Term(
        field.key(),
        type,
        settings.containsKey("required") && settings.get("required").flag(),
        settings.containsKey("populated") ? settings.get("populated").as(ContractTerms::share) : 0,
        settings.containsKey("aliases") ? settings.get("aliases").texts() : List.of(),
        settings.containsKey("column") ? settings.get("column").as(ContractTerms::column) : null);
  }

  private static FieldType type(@Nullable Yaml yaml) {
    return yaml == null ? FieldType.string() : yaml.as(ContractTypes::parse);
  }

  private static double share(String text) {
    if (text.matches("\\d*\\.?\\d+([eE]-?\\d+)? ?%?")) {
      double share = Double.parseDouble(text.replace("%", "")) / (text.endsWith("%") ? 100 : 1);
      if (share <= 1) {
        return share;
      }
    }
    throw new ConfigException("'" + text + "' is not a share from 0 to 1, such as 0.99 or 99%");
  }

  private static String column(String name) {
    if (name.startsWith("_") || KEY_COLUMNS.contains(name)) {
      throw new ConfigException("feed, id and the names that start with _ are feedberg's own");
    }
    if (!name.equals(Names.of(name))) {
      throw new ConfigException("write '" + name + "' as " + Names.of(name));
    }
    return name;
  }

  private void claimNames(Contract.Term term, Yaml field) {
    List<String> names = new ArrayList<>(term.aliases());
    names.add(term.name());
    for (String name : names) {
      String other = fieldsByName.put(Names.of(name), term.name());
      if (other != null && !other.equals(term.name())) {
        throw field.error(
            "the fields %s and %s both go by the name %s"
                .formatted(other, term.name(), Names.of(name)));
      }
    }
  }

  private void claimColumn(Contract.Term term, Yaml field) {
    String column = term.column() == null ? Names.of(term.name()) : term.column();
    if (KEY_COLUMNS.contains(column) && !term.type().equals(FieldType.string())) {
      throw field.error(
          "the table's %s column is a string; to store %s as %s, give it another `column`"
              .formatted(column, term.name(), term.type()));
    }
    String other = fieldsByColumn.put(column, term.name());
    if (other != null) {
      throw field.error(
          "the fields %s and %s both fill the column %s".formatted(other, term.name(), column));
    }
  }
}
