package io.feedberg.drift;

/**
 * How often something has been true of a feed's entries, each counted about once however often it
 * was polled.
 *
 * @param drought the entries since it was last true of any in a document. They are held apart, so
 *     that a small feed's evidence adds up over polls instead of wearing down what was usual.
 */
record Rate(float hits, float misses, float drought) {
  /** Older entries fade, so that a slow change becomes the new normal. */
  private static final double MEMORY = 300;

  // Log-likelihood ratios. The first is just reached by ten of ten, followed by none of ten.
  private static final double PROOF_AGAINST_ALWAYS = 13;
  private static final double PROOF = 20;

  /** So many expected hits in one document make even an optional field's absence telling. */
  private static final double MANY = 50;

  static Rate of(double hits, double total) {
    double scale = Math.min(1, MEMORY / Math.max(1, total));
    return new Rate(rounded(hits * scale), rounded((total - hits) * scale), 0);
  }

  private static float rounded(double count) {
    return (float) (Math.ceil(count * 100 - 0.01) / 100);
  }

  double share() {
    return hits > 0 ? hits / (hits + misses) : 0;
  }

  boolean isAlways() {
    return hits > 0 && misses == 0;
  }

  /** Adds a document, of which the share {@code fresh} had not been seen before. */
  Rate plus(long foundCount, long totalCount, double fresh) {
    double found = (double) foundCount;
    double total = (double) totalCount;
    if (found == 0) {
      return new Rate(hits, misses, rounded(droughtAfter(total, fresh)));
    }
    if (evidence(found, total) >= PROOF) {
      return of(found, total);
    }
    return of(hits + found * fresh, hits + misses + drought + total * fresh);
  }

  /** Whether what was usual has become rare, by more than chance explains. */
  boolean collapses(long found, long total, double fresh) {
    boolean usual = share() >= 0.5 || (found == 0 && share() * total >= MANY);
    if (!usual || total == 0 || (double) found / total >= share() / 2) {
      return false;
    }
    double sample = found == 0 ? droughtAfter((double) total, fresh) : (double) total;
    return evidence((double) found, sample) >= (isAlways() ? PROOF_AGAINST_ALWAYS : PROOF);
  }

  private double droughtAfter(double total, double fresh) {
    return Math.max(total, drought + total * fresh);
  }

  /** How much better two rates explain the past and the present than one does. */
  private double evidence(double found, double total) {
    return fit(hits, misses)
        + fit(found, total - found)
        - fit(hits + found, misses + total - found);
  }

  private static double fit(double yes, double no) {
    return (yes > 0 ? yes * Math.log(yes / (yes + no)) : 0)
        + (no > 0 ? no * Math.log(no / (yes + no)) : 0);
  }
}
