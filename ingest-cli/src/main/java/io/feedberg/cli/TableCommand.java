package io.feedberg.cli;

import io.feedberg.cli.output.Terminal;
import io.feedberg.config.CatalogSettings;
import io.feedberg.config.ConfigException;
import io.feedberg.config.FeedsFile;
import io.feedberg.config.Secrets;
import io.feedberg.config.Times;
import io.feedberg.config.Variables;
import io.feedberg.config.Window;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What every command shares: where the table is, and how to talk. */
@Command(
    sortOptions = false,
    abbreviateSynopsis = true,
    descriptionHeading = "%n",
    parameterListHeading = "%n",
    optionListHeading = "%nOptions:%n",
    footerHeading = "%nExamples:%n")
abstract class TableCommand implements Callable<Integer> {
  @Option(
      names = {"-c", "--config"},
      order = 50,
      paramLabel = "FILE",
      description = "The feeds file. (FEEDBERG_CONFIG)")
  private @Nullable Path config;

  @Option(
      names = "--warehouse",
      order = 51,
      paramLabel = "DIR|NAME",
      description =
          "The embedded catalog's folder, ./warehouse by default; or with --catalog, its name for a warehouse. (FEEDBERG_WAREHOUSE)")
  private @Nullable String warehouse;

  @Option(
      names = "--catalog",
      order = 52,
      paramLabel = "URL",
      description = "An Iceberg REST catalog. (FEEDBERG_CATALOG)")
  private @Nullable String catalog;

  @Option(
      names = "--table",
      order = 53,
      paramLabel = "NAME",
      description = "The entries table, ingest.feed_entries by default. (FEEDBERG_TABLE)")
  private @Nullable String table;

  @Option(
      names = "-D",
      order = 54,
      paramLabel = "KEY=VALUE",
      description = "Any Iceberg catalog property.")
  private Map<String, String> properties = new LinkedHashMap<>();

  @Option(names = "--json", order = 55, description = "Print JSON, for scripts.")
  boolean json;

  @Option(
      names = "--log-format",
      order = 56,
      paramLabel = "text|json",
      description = "How to write to standard error. (FEEDBERG_LOG_FORMAT)")
  private @Nullable String logFormat;

  @Option(
      names = {"-v", "--verbose"},
      order = 57,
      description = "Show details and stack traces.")
  private boolean verbose;

  @Option(
      names = {"-h", "--help"},
      order = 58,
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  final Invocation invocation;
  final Terminal terminal;

  TableCommand(Invocation invocation) {
    this.invocation = invocation;
    this.terminal = invocation.terminal();
  }

  /** Does the command's own work, and returns the exit code. */
  abstract int run(CatalogSettings settings, FeedsFile file);

  @Override
  public final Integer call() {
    terminal.logAs(
        choice("--log-format", setting(logFormat, "LOG_FORMAT", "text"), Terminal.LogFormat.class));
    if (verbose) {
      terminal.beVerbose();
    }
    try {
      return configureAndRun();
    } catch (ConfigException e) {
      return refuse(e);
    }
  }

  /** Reports settings that are wrong, and returns the exit code. */
  int refuse(ConfigException problem) {
    terminal.failure(problem);
    return Exit.USAGE;
  }

  final @Nullable Path configFile() {
    String path = setting(config == null ? null : config.toString(), "CONFIG", null);
    return path == null ? null : Path.of(path);
  }

  FeedsFile readConfig() {
    Path file = configFile();
    return file == null ? FeedsFile.NONE : FeedsFile.read(file);
  }

  private int configureAndRun() {
    FeedsFile file = readConfig();
    CatalogSettings settings = settings(file);
    terminal.hide(Secrets.of(settings, file.feeds(), invocation.environment()));
    return run(settings, file);
  }

  final CatalogSettings settings(FeedsFile file) {
    String uri = setting(catalog, "CATALOG", file.uri());
    String place = setting(warehouse, "WAREHOUSE", file.warehouse());
    if (uri == null && place == null && invocation.variable("NO_DEFAULT_WAREHOUSE") != null) {
      throw new ConfigException(
          "name a catalog with --catalog, or a folder that lasts with --warehouse; this container's own disk would vanish with it");
    }
    Map<String, String> all = new HashMap<>(file.properties());
    all.putAll(properties);
    all.replaceAll((key, value) -> expand(value));
    String name =
        Objects.requireNonNullElse(
            setting(table, "TABLE", file.table()), CatalogSettings.DEFAULT_TABLE);
    return new CatalogSettings(
        uri == null ? null : expand(uri),
        place == null ? null : expand(place),
        Map.copyOf(all),
        expand(name));
  }

  private String expand(String text) {
    return Variables.expand(text, invocation.environment());
  }

  /** A flag beats a variable, which beats the feeds file or the default. */
  final @Nullable String setting(
      @Nullable String flag, String variable, @Nullable String otherwise) {
    String value = flag != null ? flag : invocation.variable(variable);
    return value != null ? value : otherwise;
  }

  static <E extends Enum<E>> E choice(String flag, @Nullable String value, Class<E> choices) {
    List<String> names = new ArrayList<>();
    for (E choice : choices.getEnumConstants()) {
      if (choice.name().equalsIgnoreCase(value)) {
        return choice;
      }
      names.add(choice.name().toLowerCase(Locale.ROOT));
    }
    throw new ConfigException(
        flag + " is one of " + String.join(", ", names) + ", not '" + value + "'");
  }

  final Window window(@Nullable String since, @Nullable String until) {
    return new Window(instant(since), instant(until));
  }

  private @Nullable Instant instant(@Nullable String text) {
    return text == null ? null : Times.instant(text, invocation.clock());
  }
}
