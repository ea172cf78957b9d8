package io.feedberg.conform;

import java.util.List;
import java.util.Map;

/** A feed's {@code delete_when}. Letter case makes no difference, and {@code *} is any value. */
record DeleteMarker(Map<String, List<String>> valuesByField, FieldResolver resolver) {
  boolean isOn(Map<FieldMapping, List<String>> values) {
    for (Map.Entry<String, List<String>> marker : valuesByField.entrySet()) {
      List<String> found = values.get(resolver.named(resolver.roles.resolve(marker.getKey())));
      if (found == null
          || marker.getValue().stream()
              .noneMatch(
                  value -> value.equals("*") || value.equalsIgnoreCase(found.get(0).strip()))) {
        return false;
      }
    }
    return !valuesByField.isEmpty();
  }
}
