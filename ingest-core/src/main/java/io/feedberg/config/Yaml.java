package io.feedberg.config;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/**
 * A value in a YAML file, which knows its place so that an error can name it. Errors raised here
 * never quote a value, since it may be a secret.
 *
 * @param key the key that the value stands under
 */
record Yaml(Path file, String key, int line, Node node) {
  private static final Pattern PLAIN_KEY = Pattern.compile("[\\p{L}\\d_ .-]{1,40}");

  static Yaml read(Path file) {
    LoadSettings settings =
        LoadSettings.builder()
            .setSchema(new CoreSchema())
            .setCodePointLimit(Integer.MAX_VALUE)
            .setMaxAliasesForCollections(Integer.MAX_VALUE)
            .build();
    try (InputStream in = Files.newInputStream(file)) {
      Node root =
          new Compose(settings)
              .composeInputStream(in)
              .filter(node -> !node.getTag().equals(Tag.NULL))
              .orElseGet(() -> new MappingNode(Tag.MAP, List.of(), FlowStyle.BLOCK));
      return new Yaml(file, "the file", lineOf(root), root);
    } catch (NoSuchFileException e) {
      throw new ConfigException(file + ": no such file", e);
    } catch (MarkedYamlEngineException e) {
      throw syntaxError(file, e);
    } catch (IOException | YamlEngineException e) {
      String cause =
          e.getCause() instanceof CharacterCodingException ? "not UTF-8" : e.getMessage();
      throw new ConfigException(file + " cannot be read: " + cause, e);
    }
  }

  /** The library's exception is left behind, because its message quotes the line. */
  private static ConfigException syntaxError(Path file, MarkedYamlEngineException e) {
    String problem = e.getProblem().lines().findFirst().orElse("");
    int line = e.getProblemMark().map(Mark::getLine).orElse(0) + 1;
    if (problem.contains("undefined alias") || problem.contains("undefined tag")) {
      problem = "a value that starts with * or ! needs quotes";
    } else if (problem.endsWith("but got {")) {
      problem = "a ${VAR} within { } or [ ] needs quotes";
    } else if (problem.contains("(TAB)")) {
      problem = "indent with spaces, not tabs";
    }
    return new ConfigException(file + ", line " + line + ": not valid YAML: " + problem);
  }

  ConfigException error(String problem) {
    return new ConfigException(file + ", line " + line + ": " + problem);
  }

  boolean isNull() {
    return node.getTag().equals(Tag.NULL);
  }

  boolean isScalar() {
    return node instanceof ScalarNode;
  }

  /** The text as it was typed, so that {@code 007} keeps its zeros. */
  String text() {
    if (!(node instanceof ScalarNode scalar)) {
      throw error(key + " must be a single value; put it in quotes if it is one");
    }
    if (!node.getTag().getValue().startsWith(Tag.PREFIX) && !node.getTag().equals(Tag.ENV_TAG)) {
      throw error(key + ": a value that starts with ! needs quotes");
    }
    if (isNull() || scalar.getValue().isEmpty()) {
      throw error(key + " has no value");
    }
    return scalar.getValue();
  }

  /** The text as it was typed, even where YAML takes it for no value, as it does {@code NULL}. */
  String literal() {
    return node instanceof ScalarNode scalar ? scalar.getValue() : text();
  }

  /** Reads the text with a function, and adds the place to any error that it throws. */
  <T> T as(Function<String, T> reader) {
    String text = text();
    try {
      return reader.apply(text);
    } catch (ConfigException e) {
      throw error(key + ": " + e.getMessage());
    }
  }

  <E extends Enum<E>> E choice(E[] choices) {
    for (E choice : choices) {
      if (choice.name().equalsIgnoreCase(text())) {
        return choice;
      }
    }
    List<String> words = Arrays.stream(choices).map(Yaml::word).toList();
    throw error(key() + " must be one of " + String.join(", ", words));
  }

  static String word(Enum<?> choice) {
    return choice.name().toLowerCase(Locale.ROOT);
  }

  boolean flag() {
    return switch (text().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw error(key + " must be true or false");
    };
  }

  List<Yaml> items() {
    if (!(node instanceof SequenceNode sequence)) {
      throw error(key + " must be a list");
    }
    String itemKey = "an item of " + key;
    return sequence.getValue().stream().map(n -> new Yaml(file, itemKey, lineOf(n), n)).toList();
  }

  /** A list of texts, or a single one. */
  List<String> texts() {
    return isScalar() ? List.of(text()) : items().stream().map(Yaml::text).toList();
  }

  /** A mapping with any keys, in the file's order. */
  Map<String, Yaml> entries() {
    if (!(node instanceof MappingNode mapping)) {
      throw error(key + " must be a mapping, written as `key: value`");
    }
    Map<String, Yaml> entries = new LinkedHashMap<>();
    for (NodeTuple tuple : mapping.getValue()) {
      int keyLine = lineOf(tuple.getKeyNode());
      String name = new Yaml(file, "a key", keyLine, tuple.getKeyNode()).text();
      Yaml value = new Yaml(file, name, keyLine, tuple.getValueNode());
      Yaml earlier = entries.put(name, value);
      if (earlier != null) {
        throw value.error("duplicate key" + quoted(name) + ", first on line " + earlier.line);
      }
    }
    return entries;
  }

  /** A mapping with only the known keys. A key without a value counts as left out. */
  Map<String, Yaml> settings(Collection<String> known) {
    Map<String, Yaml> entries = entries();
    for (Yaml entry : entries.values()) {
      if (!known.contains(entry.key)) {
        throw entry.error("unknown key" + quoted(entry.key) + "; " + advice(entry.key, known));
      }
    }
    entries.values().removeIf(Yaml::isNull);
    return entries;
  }

  private static String advice(String typed, Collection<String> known) {
    return Spelling.nearest(typed, known)
        .map(nearest -> "did you mean '" + nearest + "'?")
        .orElseGet(() -> "the keys here are " + String.join(", ", known));
  }

  /** With a space missing, {@code password:value} is all key. */
  private static String quoted(String key) {
    return PLAIN_KEY.matcher(key).matches() ? " '" + key + "'" : "";
  }

  private static int lineOf(Node node) {
    return node.getStartMark().map(Mark::getLine).orElse(0) + 1;
  }
}
