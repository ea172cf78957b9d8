package io.feedberg.config;

import java.nio.file.Path;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** A contract as a YAML file. */
public final class ContractFile {
  private static final List<String> KEYS =
      List.of("version", "new_fields", "bad_entries", "min_entries", "fields", "changelog");

  private ContractFile() {}

  /**
   * Reads and checks a file.
   *
   * @throws ConfigException with the file and the line of the first mistake
   */
  public static Contract read(Path file) {
    Yaml root = Yaml.read(file);
    Map<String, Yaml> settings = root.settings(KEYS);
    if (settings.isEmpty()) {
      throw root.error("the contract is empty");
    }
    Yaml version = settings.get("version");
    Yaml newFields = settings.get("new_fields");
    Yaml badEntries = settings.get("bad_entries");
    Yaml minEntries = settings.get("min_entries");
    Yaml fields = settings.get("fields");
    Yaml changelog = settings.get("changelog");
    return new Contract(
        version == null ? 1 : version.as(ContractFile::version),
        newFields == null
            ? Contract.NewFields.EVOLVE
            : newFields.choice(Contract.NewFields.values()),
        badEntries == null
            ? Contract.BadEntries.FAIL
            : badEntries.choice(Contract.BadEntries.values()),
        minEntries == null ? 0 : minEntries.as(ContractFile::count),
        fields == null ? List.of() : ContractTerms.read(fields),
        changelog == null ? Map.of() : changelog(changelog));
  }

  /** YAML that {@link #read} gives back as an equal contract. */
  public static String render(Contract contract, Map<String, String> commentsByField) {
    Iterator<Contract.Term> terms = contract.fields().iterator();
    StringBuilder text = new StringBuilder();
    for (String line : render(contract).lines().toList()) {
      boolean startsTerm = terms.hasNext() && line.matches("  [^ :].*");
      String comment = startsTerm ? commentsByField.get(terms.next().name()) : null;
      text.append(line).append(comment == null ? "" : "  # " + comment).append('\n');
    }
    return text.toString();
  }

  public static String render(Contract contract) {
    Map<String, Object> fields = new LinkedHashMap<>();
    contract.fields().forEach(term -> fields.put(term.name(), settingsOf(term)));
    Map<String, Object> file = new LinkedHashMap<>();
    file.put("version", contract.version());
    file.put("new_fields", Yaml.word(contract.newFields()));
    file.put("bad_entries", Yaml.word(contract.badEntries()));
    file.put("min_entries", contract.minEntries());
    file.put("fields", fields);
    if (!contract.changelog().isEmpty()) {
      file.put("changelog", new TreeMap<>(contract.changelog()));
    }
    DumpSettings settings =
        DumpSettings.builder()
            .setSchema(new CoreSchema())
            .setDefaultFlowStyle(FlowStyle.AUTO)
            .setDereferenceAliases(true)
            .setSplitLines(false)
            .build();
    return new Dump(settings).dumpToString(file);
  }

  private static Map<String, Object> settingsOf(Contract.Term term) {
    Map<String, Object> settings = new LinkedHashMap<>();
    settings.put("type", term.type().toString().replace(" ", ""));
    if (term.required()) {
      settings.put("required", true);
    }
    if (term.populated() > 0) {
      settings.put("populated", term.populated());
    }
    if (!term.aliases().isEmpty()) {
      settings.put("aliases", term.aliases());
    }
    if (term.column() != null) {
      settings.put("column", term.column());
    }
    return settings;
  }

  private static Map<Integer, String> changelog(Yaml yaml) {
    Map<Integer, String> changelog = new TreeMap<>();
    yaml.entries()
        .forEach((key, note) -> changelog.put(note.as(text -> version(key)), note.text()));
    return Collections.unmodifiableMap(changelog);
  }

  private static int version(String text) {
    if (!text.matches("\\d{1,9}")) {
      throw new ConfigException("'" + text + "' is not a version, which is a whole number");
    }
    return Integer.parseInt(text);
  }

  private static long count(String text) {
    if (!text.matches("\\d{1,18}")) {
      throw new ConfigException("'" + text + "' is not a whole number");
    }
    return Long.parseLong(text);
  }
}
