package io.feedberg.conform;

/** Why one entry cannot become a row. It is thrown often, so it has no stack trace. */
final class BadEntry extends Exception {
  BadEntry(String reason) {
    super(reason, null, false, false);
  }

  String reason() {
    return String.valueOf(getMessage());
  }
}
