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
    long warnings =
        findings.stream().filter(found -> found.status() == Finding.Status.WARNING).count();
    long problems = findings.stream().filter(found -> found.advice() != null).count() - warnings;
    terminal.line("");
    if (problems > 0) {
      terminal.heading(Words.count(problems, "problem") + " to mend.");
    } else {
      terminal.heading(
          warnings == 0
              ? "All is well."
              : "A run will work, with " + Words.count(warnings, "warning") + ".");
    }
  }

  private void line(String status, String check, String text) {
    terminal.hanging("%-9s%-11s".formatted(status, check), text);
  }
}
