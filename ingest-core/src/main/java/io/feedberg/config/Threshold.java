package io.feedberg.config;

import java.io.Serializable;
import java.math.BigDecimal;

/** The most of something: a count, or a share of all. */
public record Threshold(double value, boolean isPercent) implements Serializable {
  /** Reads {@code 3} or {@code 5%}. */
  public static Threshold parse(String text) {
    if (text.matches("\\d{1,15}")) {
      return new Threshold(Double.parseDouble(text), false);
    } else if (text.matches("\\d{1,3}(\\.\\d+)? ?%")
        && Double.parseDouble(text.replace("%", "")) <= 100) {
      return new Threshold(Double.parseDouble(text.replace("%", "")), true);
    }
    throw new ConfigException("it is a count such as 3 or a share such as 5%, not '" + text + "'");
  }

  public boolean allows(long count, long all) {
    return isPercent ? 100.0 * count <= value * all : count <= value;
  }

  @Override
  public String toString() {
    return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString() + (isPercent ? "%" : "");
  }
}
