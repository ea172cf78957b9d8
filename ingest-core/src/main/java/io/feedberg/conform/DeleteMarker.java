package io.feedberg.conform;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A feed's {@code delete_when}. Letter case makes no difference, and {@code *} is any value. */
record DeleteMarker(Map<String, List<String>> valuesByField, FieldResolver resolver) {
  boolean isSet() {
    return !valuesByField.isEmpty();
  }

  boolean isOn(Function<@Nullable FieldMapping, @Nullable List<String>> values) {
    for (Map.Entry<String, List<String>> marker : valuesByField.entrySet()) {
      List<String> found = values.apply(resolver.named(resolver.roles.resolve(marker.getKey())));
      if (found == null
          || marker.getValue().stream()
              .noneMatch(
                  value -> value.equals("*") || value.equalsIgnoreCase(found.get(0).strip()))) {
        return false;
      }
    }
    return isSet();
  }
}
