package io.feedberg.parse.posts.markup;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The namespace prefixes and {@code xml:base} values in force at an element. */
final class Scope {
  private static final int LONGEST_BASE = 2048;

  /** Publishers vary the case of these names. */
  private static final Map<String, String> SPELLINGS =
      byLowerCase(
          "channel item entry title link description guid pubDate author category enclosure"
              + " generator isPermaLink outline xmlUrl");

  private final Prefixes prefixes;
  private final @Nullable Scope parent;
  private final Map<String, String> mappings = new HashMap<>();
  private final Map<String, String> elementNames = new HashMap<>();

  /** Made once, since the quick compiler makes a method reference slowly. */
  private final Function<String, String> resolver = this::resolve;

  private List<String> bases = List.of();

  Scope(Prefixes prefixes) {
    this.prefixes = prefixes;
    this.parent = null;
  }

  private Scope(Scope parent, Map<String, String> attributes) {
    this.prefixes = parent.prefixes;
    this.parent = parent;
    this.bases = parent.bases;
    // Well-known namespaces choose first, so that a stranger cannot take their prefix.
    attributes.forEach(
        (name, value) -> {
          if (isDeclaration(name) && Prefixes.usual(value) != null) {
            bind(name, value);
          }
        });
    attributes.forEach(
        (name, value) -> {
          if (isDeclaration(name)) {
            bind(name, value);
          }
        });
    String base = attributes.getOrDefault("xml:base", "").strip();
    if (!base.isEmpty() && base.length() <= LONGEST_BASE) {
      bases = new ArrayList<>(bases);
      bases.add(base);
    }
  }

  private static Map<String, String> byLowerCase(String names) {
    Map<String, String> spellings = new HashMap<>();
    for (String name : names.split(" ", -1)) {
      spellings.put(name.toLowerCase(Locale.ROOT), name);
    }
    return spellings;
  }

  private static boolean isDeclaration(String attribute) {
    return attribute.equals("xmlns") || attribute.startsWith("xmlns:");
  }

  private static boolean isScoping(String attribute) {
    return isDeclaration(attribute) || attribute.equals("xml:base");
  }

  private void bind(String declaration, String namespace) {
    String written = declaration.equals("xmlns") ? "" : declaration.substring("xmlns:".length());
    mappings.put(written, prefixes.of(namespace, written));
  }

  /** The scope inside an element with these attributes. */
  Scope within(Map<String, String> attributes) {
    for (String name : attributes.keySet()) {
      if (isScoping(name)) {
        return new Scope(this, attributes);
      }
    }
    return this;
  }

  String elementName(String written) {
    return elementNames.computeIfAbsent(written, resolver);
  }

  Node node(String written, Map<String, String> attributes) {
    return new Node(
        elementName(written),
        written,
        attributes.isEmpty() ? Map.of() : resolved(attributes),
        bases);
  }

  private Map<String, String> resolved(Map<String, String> attributes) {
    Map<String, String> resolved = new LinkedHashMap<>();
    attributes.forEach(
        (name, value) -> {
          if (!isScoping(name)) {
            String key = name.indexOf(':') < 0 ? spelling(name) : elementName(name);
            resolved.put(resolved.containsKey(key) ? name : key, value);
          }
        });
    return resolved;
  }

  private String resolve(String written) {
    int colon = written.indexOf(':');
    String prefix = prefixFor(colon < 0 ? "" : written.substring(0, colon));
    String local = written.substring(colon + 1);
    return prefix.isEmpty() ? spelling(local) : prefix + ":" + local;
  }

  /** A prefix that was never declared is taken at its word. */
  private String prefixFor(String written) {
    String bound = mappings.get(written);
    if (bound != null) {
      return bound;
    }
    return parent == null ? written : parent.prefixFor(written);
  }

  private static String spelling(String name) {
    return SPELLINGS.getOrDefault(name.toLowerCase(Locale.ROOT), name);
  }
}
