package io.feedberg.conform;

import io.feedberg.parse.Placeholders;

/** Why one entry cannot become a row. It is thrown often, so it has no stack trace. */
final class BadEntry extends Exception {
  BadEntry(String reason) {
    super(reason, null, false, false);
  }

  static BadEntry of(String field, Misfit misfit) {
    String advice =
        Placeholders.isUsual(misfit.text())
            ? "; if that stands for no value, set `null_values: ["
                + JsonText.excerpt(misfit.text())
                + "]`"
            : "";
    return new BadEntry(
        misfit.describe(field) + ", but the contract expects " + misfit.type() + advice);
  }

  String reason() {
    return String.valueOf(getMessage());
  }
}
