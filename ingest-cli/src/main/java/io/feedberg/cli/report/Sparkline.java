package io.feedberg.cli.report;

import java.util.Collections;
import java.util.List;

/** A few days' counts, which print as an SVG path in a box that is 4 wide for each and 16 high. */
record Sparkline(List<Long> counts) {
  @Override
  public String toString() {
    long most = Collections.max(counts);
    StringBuilder path = new StringBuilder();
    for (int day = 0; day < counts.size(); day++) {
      if (counts.get(day) > 0) {
        path.append('M')
            .append(4 * day + 2)
            .append(" 16v-")
            .append(3 + 13 * counts.get(day) / most);
      }
    }
    return path.toString();
  }
}
