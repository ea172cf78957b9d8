package io.feedberg.cli;

import io.feedberg.cli.output.Logs;
import io.feedberg.cli.output.Terminal;
import io.feedberg.config.ConfigException;
import java.time.Clock;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;

/** The command's entry point. */
@Command(
    name = "feedberg",
    description = "Keeps an Apache Iceberg table in step with feeds and record files.",
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    synopsisSubcommandLabel = "COMMAND",
    commandListHeading = "%nCommands:%n",
    footerHeading = "%nExamples:%n",
    footer = {
      "  feedberg ingest https://github.blog/engineering/feed/",
      "  feedberg init claims.csv",
      "  feedberg ingest -c feeds.yaml --catalog https://catalog.example.com",
      "  feedberg entries --limit 5",
      "  feedberg schema history"
    })
public final class Main {
  static final List<String> COMMANDS =
      List.of(
          "init",
          "ingest",
          "watch",
          "entries",
          "changes",
          "undo",
          "erase",
          "copy",
          "runs",
          "schema",
          "feeds",
          "report",
          "maintain",
          "check",
          "sql");

  public static void main(String[] args) {
    Terminal terminal = Terminal.system();
    Logs.install(terminal);

    int status =
        run(
            new Invocation(
                List.of(args), System.getenv(), terminal, Clock.systemUTC(), Signals::onStop));
    System.exit(status);
  }

  /** Runs one command, and returns its exit code. */
  public static int run(Invocation invocation) {
    Logs.install(invocation.terminal());
    Terminal terminal = invocation.terminal();
    List<String> given =
        invocation.arguments().isEmpty() ? List.of("--help") : invocation.arguments();
    // Reading a command's annotations takes time, so a run builds only the one that it names.
    boolean namesCommand = COMMANDS.contains(given.get(0));
    CommandLine line =
        namesCommand
            ? styled(
                new CommandLine(command(given.get(0), invocation))
                    .setCommandName("feedberg " + given.get(0)),
                invocation)
            : commandLine(invocation);
    line.setOut(terminal.helpWriter());
    line.setParameterExceptionHandler((problem, args) -> misuse(terminal, problem, given.get(0)));
    line.setExecutionExceptionHandler(
        (failure, command, parsed) -> {
          terminal.failure(failure);
          return failure instanceof ConfigException ? Exit.USAGE : Exit.FAILED;
        });
    List<String> arguments = given.subList(namesCommand ? 1 : 0, given.size());
    try {
      int status = line.execute(arguments.toArray(String[]::new));
      terminal.flush();
      return status;
    } catch (RuntimeException | Error e) {
      terminal.failure(e);
      return Exit.FAILED;
    }
  }

  /** All commands. */
  static CommandLine commandLine(Invocation invocation) {
    CommandLine line = new CommandLine(new Main());
    for (String name : COMMANDS) {
      line.addSubcommand(command(name, invocation));
    }
    return styled(line, invocation);
  }

  private static CommandLine styled(CommandLine line, Invocation invocation) {
    return line.setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setUsageHelpLongOptionsMaxWidth(24)
        .setUsageHelpWidth(Math.max(60, Math.min(100, invocation.terminal().width())));
  }

  private static Object command(String name, Invocation invocation) {
    return switch (name) {
      case "init" -> new InitCommand(invocation);
      case "ingest" -> new IngestCommand(invocation);
      case "watch" -> new WatchCommand(invocation);
      case "entries" -> new EntriesCommand(invocation);
      case "changes" -> new ChangesCommand(invocation);
      case "undo" -> new UndoCommand(invocation);
      case "erase" -> new EraseCommand(invocation);
      case "copy" -> new CopyCommand(invocation);
      case "runs" -> new RunsCommand(invocation);
      case "schema" -> new SchemaCommand(invocation);
      case "feeds" -> new FeedsCommand(invocation);
      case "report" -> new ReportCommand(invocation);
      case "maintain" -> new MaintainCommand(invocation);
      case "check" -> new CheckCommand(invocation);
      default -> new SqlCommand(invocation);
    };
  }

  private static int misuse(Terminal terminal, ParameterException problem, String first) {
    terminal.error(String.valueOf(problem.getMessage()));
    if (first.startsWith("-")) {
      terminal.note("Options come after the command, as in: feedberg ingest -c feeds.yaml");
    } else if (problem instanceof CommandLine.UnmatchedArgumentException unmatched
        && !unmatched.getSuggestions().isEmpty()) {
      terminal.note("Did you mean " + unmatched.getSuggestions().get(0) + "?");
    }
    terminal.note("See " + problem.getCommandLine().getCommandSpec().qualifiedName() + " --help");
    return Exit.USAGE;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {
        "feedberg "
            + Objects.requireNonNullElse(
                Main.class.getPackage().getImplementationVersion(), "(unpackaged)")
      };
    }
  }
}
