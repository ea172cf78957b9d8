package io.feedberg.conform;

import io.feedberg.config.FieldType;

/** A value, or a part of a nested one, that is not of its type. It has no stack trace. */
public final class Misfit extends Exception {
  private final String path;
  private final String text;
  private final FieldType type;

  Misfit(String path, String text, FieldType type) {
    super(null, null, false, false);
    this.path = path;
    this.text = text;
    this.type = type;
  }

  Misfit within(String step) {
    return new Misfit(step + path, text, type);
  }

  /** Such as {@code lines[2].price is "low"}. */
  public String describe(String field) {
    return field + path + " is " + JsonText.excerpt(text);
  }

  String text() {
    return text;
  }

  FieldType type() {
    return type;
  }
}
