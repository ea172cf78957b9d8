package io.feedberg.cli;

import io.feedberg.cli.report.ReportPage;
import io.feedberg.config.CatalogSettings;
import io.feedberg.config.ConfigException;
import io.feedberg.config.FeedsFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "report",
    header = "Write one HTML page on the feeds and their tables.",
    description =
        "It opens with what needs attention, and needs no network. It quotes some of the tables' rows.",
    footer = {
      "  feedberg report --out report.html",
      "  feedberg report -c feeds.yaml --out report.html"
    })
final class ReportCommand extends FeedTablesCommand {
  @Option(
      names = "--out",
      order = 1,
      paramLabel = "FILE",
      description = "The file to write, report.html by default.")
  private Path out = Path.of("report.html");

  ReportCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  int run(CatalogSettings settings, FeedsFile file) {
    if (Files.isDirectory(out) || !Files.isDirectory(out.toAbsolutePath().resolveSibling("."))) {
      throw new ConfigException("--out must name a file in a folder that exists, not " + out);
    }
    ReportPage page = new ReportPage(invocation.clock().instant(), terminal.secrets());
    forEachTable(settings, file, page::add);
    try {
      Files.write(out, page.html().getBytes(StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException("cannot write " + out, e);
    }
    if (json) {
      terminal.json(Map.of("file", out.toString()));
    } else {
      terminal.line("Wrote " + out);
    }
    return Exit.OK;
  }
}
