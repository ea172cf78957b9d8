package io.feedberg.cli;

import io.feedberg.admin.init.FeedProposal;
import io.feedberg.admin.init.FeedsFileEditor;
import io.feedberg.config.CatalogSettings;
import io.feedberg.config.ConfigException;
import io.feedberg.config.Feed;
import io.feedberg.config.FeedsFile;
import io.feedberg.config.Names;
import io.feedberg.config.Secrets;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "init",
    header = "Propose a feed and its contract from a file, folder or URL.",
    description =
        "Reads the source, adds a feed to the feeds file (feeds.yaml by default), and writes a contract beside it. It loads nothing.",
    footer = {
      "  feedberg init claims.csv",
      "  feedberg init drops/stock/ --name stock -c vendors.yaml"
    })
final class InitCommand extends TableCommand {
  /** Dates, and words that say nothing of what a source holds. */
  private static final Pattern FILLER =
      Pattern.compile("v?\\d+(t\\d+z?)?|main|full|delta|feed|rss|atom|index|www|api");

  @Parameters(paramLabel = "SOURCE", description = "A file, a folder or a URL.")
  private String source = "";

  @Option(
      names = "--name",
      order = 1,
      paramLabel = "NAME",
      description = "The feed's name; by default from the source's.")
  private @Nullable String name;

  InitCommand(Invocation invocation) {
    super(invocation);
  }

  private Path feedsFile() {
    return Objects.requireNonNullElse(configFile(), Path.of("feeds.yaml"));
  }

  @Override
  FeedsFile readConfig() {
    return Files.exists(feedsFile()) ? FeedsFile.read(feedsFile()) : FeedsFile.NONE;
  }

  @Override
  int run(CatalogSettings settings, FeedsFile file) {
    if (source.equals("-")) {
      throw new ConfigException("a feeds file cannot name standard input; save it to a file first");
    }
    Feed feed = file.feedFor(source);
    terminal.hide(Secrets.of(settings, List.of(feed), invocation.environment()));
    String chosen = name != null ? name : nameOf(feed.source());
    Path contract = feedsFile().resolveSibling(Names.of(chosen) + ".contract.yaml");
    if (file.feeds().stream().anyMatch(other -> chosen.equals(other.name()))
        || Files.exists(contract)) {
      throw new ConfigException(
          "there is a feed or a contract named " + chosen + " already; choose another with --name");
    }
    FeedProposal proposal =
        FeedProposal.of(feed, invocation.environment(), settings.properties(), invocation.clock());
    Map<String, Object> entry = new LinkedHashMap<>();
    entry.put("name", chosen);
    entry.put("source", fromFeedsFile(feed.source()));
    entry.put("table", "ingest." + Names.of(chosen));
    entry.putAll(proposal.settings());
    if (proposal.contract() != null) {
      entry.put("contract", contract.getFileName().toString());
    }
    write(entry, contract, proposal.contract());
    report(entry, proposal, contract);
    return Exit.OK;
  }

  private void write(Map<String, Object> entry, Path contract, @Nullable String text) {
    try {
      Files.createDirectories(folder());
      if (text != null) {
        Files.writeString(contract, text);
      }
      try {
        FeedsFileEditor.add(feedsFile(), entry);
      } catch (ConfigException | IOException e) {
        Files.deleteIfExists(contract);
        throw e;
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write " + feedsFile(), e);
    }
  }

  private void report(Map<String, Object> entry, FeedProposal proposal, Path contract) {
    if (json) {
      terminal.json(Map.of("feed", entry, "findings", proposal.findings()));
      return;
    }
    proposal.findings().forEach(terminal::line);
    if (proposal.contract() != null) {
      terminal.line("");
      terminal.line("Wrote " + contract + ", with these fields:");
      proposal
          .contract()
          .lines()
          .dropWhile(line -> !line.equals("fields:"))
          .skip(1)
          .takeWhile(line -> line.startsWith(" "))
          .forEach(terminal::line);
    }
    terminal.line("");
    terminal.line(
        "Added the feed %s to %s. To fill the table %s:"
            .formatted(entry.get("name"), feedsFile(), entry.get("table")));
    terminal.line("  feedberg ingest -c " + feedsFile());
  }

  private Path folder() {
    return Objects.requireNonNull(feedsFile().toAbsolutePath().normalize().getParent());
  }

  /** A path within the feeds file's folder is written from there, so that both can move. */
  private String fromFeedsFile(String resolved) {
    String prefix = folder() + File.separator;
    return resolved.startsWith(prefix) && resolved.length() > prefix.length()
        ? resolved.substring(prefix.length())
        : resolved;
  }

  /** From the last part of the path that says something, without its extensions. */
  private static String nameOf(String source) {
    String[] parts = source.replaceAll("[?#].*|//[^/]*@", "").split("[/\\\\]", -1);
    for (int i = parts.length - 1; i >= 0; i--) {
      String stem = parts[i].replaceAll("(\\.\\p{Alpha}\\p{Alnum}{1,6}){1,2}$", "");
      String name =
          Arrays.stream(stem.split("[^\\p{L}\\p{N}]+", -1))
              .filter(
                  word ->
                      !word.isEmpty() && !FILLER.matcher(word.toLowerCase(Locale.ROOT)).matches())
              .collect(Collectors.joining("_"));
      if (!name.isEmpty()) {
        return Names.of(name);
      }
    }
    return "feed";
  }
}
