package io.feedberg.conform;

import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;

/** Guesses which new name an old one has become. */
public final class Resemblance {
  /** Enough for customer_id and cust_id, but not for claim_id and cust_id. */
  private static final double LEAST = 0.6;

  private Resemblance() {}

  public static Optional<String> closest(String name, Collection<String> candidates) {
    return candidates.stream()
        .max(Comparator.comparingDouble(candidate -> of(name, candidate)))
        .filter(candidate -> of(name, candidate) >= LEAST);
  }

  /** The share of the two names' letters that they have in common, in order. */
  private static double of(String a, String b) {
    int[] common = new int[b.length() + 1];
    for (int i = 0; i < a.length(); i++) {
      int diagonal = 0;
      for (int j = 1; j <= b.length(); j++) {
        int above = common[j];
        common[j] = a.charAt(i) == b.charAt(j - 1) ? diagonal + 1 : Math.max(above, common[j - 1]);
        diagonal = above;
      }
    }
    return 2.0 * common[b.length()] / (a.length() + b.length());
  }
}
