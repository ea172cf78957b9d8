package io.feedberg.parse.records;

import java.util.Arrays;
import java.util.List;

/**
 * The {@code items} setting for XML. Prefixes count for nothing, in it or in the document.
 *
 * @param absolute whether it starts at the root; otherwise it matches at any depth
 */
record XmlPath(List<String> steps, boolean absolute) {
  static XmlPath of(String path) {
    String separator = path.contains("/") ? "/" : "\\.";
    List<String> steps =
        Arrays.stream(path.strip().split(separator))
            .filter(step -> !step.isEmpty())
            .map(XmlPath::localName)
            .toList();
    return new XmlPath(steps, path.startsWith("/") && !path.startsWith("//"));
  }

  static String localName(String name) {
    return name.substring(name.indexOf(':') + 1);
  }

  /** With no steps, the root is the record. */
  boolean matches(List<String> elements) {
    int above = elements.size() - steps.size();
    return steps.isEmpty()
        || ((absolute ? above == 0 : above >= 0)
            && elements.subList(above, elements.size()).equals(steps));
  }

  /** Whether the records would be the children of this element. */
  boolean leadsInto(List<String> elements) {
    return steps.size() > 1
        ? new XmlPath(steps.subList(0, steps.size() - 1), absolute).matches(elements)
        : !absolute && elements.size() == 1;
  }
}
