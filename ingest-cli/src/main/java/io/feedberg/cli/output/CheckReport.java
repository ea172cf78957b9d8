package io.feedberg.cli.output;

import io.feedberg.admin.Finding;
import java.util.List;

/** A check's findings, for people. Nothing is cut to fit, since each word may be the clue. */
public record CheckReport(Terminal terminal, List<Finding> findings) {

  public void print() {
    for (Finding finding : findings) {
      line(Words.value(finding.status()), finding.check(), finding.detail());
      if (finding.advice() != null) {
        line("", "", "To mend: " + finding.advice());
      }
    }
    long problems = findings.stream().filter(finding -> finding.advice() != null).count();
    terminal.line("");
    terminal.heading(
        problems == 0 ? "All is well." : Words.count(problems, "problem") + " to mend.");
  }

  private void line(String status, String check, String text) {
    terminal.hanging("%-9s%-11s".formatted(status, check), text);
  }
}
