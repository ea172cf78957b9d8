package io.feedberg.cli;

import io.feedberg.config.ConfigException;
import io.feedberg.config.Feed;
import io.feedberg.config.FeedNames;
import io.feedberg.config.FeedValues;
import io.feedberg.config.FeedsFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Stack;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options that say which feeds an ingest reads. */
final class FeedOptions {
  @Parameters(
      paramLabel = "SOURCE",
      arity = "0..*",
      parameterConsumer = Sources.class,
      description =
          "A URL, file, folder, glob, s3://, gs:// or abfss:// path or OPML file, or - for standard input. Without any, the feeds file's feeds.")
  List<String> sources = new ArrayList<>();

  @Option(
      names = "--name",
      order = 1,
      paramLabel = "NAME",
      description =
          "The source's feed name. Without a source, picks this feed from the feeds file.")
  private @Nullable String name;

  @Option(
      names = "--key",
      order = 2,
      split = ",",
      paramLabel = "FIELD",
      description = "The fields that identify an entry, or * for all.")
  private List<String> key = new ArrayList<>();

  @Option(
      names = "--published",
      order = 3,
      paramLabel = "FIELD",
      description = "The field that dates an entry.")
  private @Nullable String published;

  /** Takes all up to the next option, where picocli would spend 60 µs on each. */
  static final class Sources implements CommandLine.IParameterConsumer {
    @Override
    @SuppressWarnings("JdkObsolete")
    public void consumeParameters(
        Stack<String> left,
        CommandLine.Model.ArgSpec argument,
        CommandLine.Model.CommandSpec command) {
      List<String> sources = argument.getValue();
      do {
        sources.add(left.pop());
      } while (!left.isEmpty() && !left.peek().startsWith("-"));
    }
  }

  List<Feed> feeds(FeedsFile file) {
    check();
    List<Feed> feeds =
        sources.isEmpty()
            ? configured(file)
            : sources.stream().map(source -> given(file, source)).toList();
    if (feeds.isEmpty()) {
      throw new ConfigException("nothing to ingest: give a SOURCE, or a feeds file with -c");
    }
    return feeds.stream().map(this::withFlags).toList();
  }

  private void check() {
    name = name == null ? null : FeedValues.name(name);
    key = FeedValues.key(key);
    if (published != null && published.isBlank()) {
      throw new ConfigException("--published needs a field's name");
    } else if (name != null && sources.size() > 1) {
      throw new ConfigException(
          "--name takes one source, not "
              + sources.size()
              + ". To load several files into one feed, give their folder or a glob in quotes, such as 'drops/*.csv'; or ingest them one by one, oldest first");
    }
  }

  private List<Feed> configured(FeedsFile file) {
    if (name == null) {
      return file.feeds();
    }
    return List.of(
        named(file)
            .orElseThrow(
                () -> new ConfigException("no feed is named " + name + "; give its SOURCE too")));
  }

  /** A file given by hand to a configured feed is held to that feed's key and contract. */
  private Feed given(FeedsFile file, String source) {
    Feed plain = file.feedFor(source);
    if (name == null) {
      return file.feeds().stream()
          .filter(feed -> feed.source().equals(plain.source()))
          .findFirst()
          .orElse(plain);
    }
    return named(file)
        .map(
            feed ->
                feed.source().equals(plain.source())
                    ? feed.toBuilder()
                    : feed.toBuilder()
                        .headers(plain.headers())
                        .username(plain.username())
                        .password(plain.password()))
        .orElseGet(plain::toBuilder)
        .source(plain.source())
        .name(name)
        .build();
  }

  private Optional<Feed> named(FeedsFile file) {
    return FeedNames.resolve(file.feeds()).stream()
        .filter(feed -> Objects.equals(feed.name(), name))
        .findFirst();
  }

  private Feed withFlags(Feed feed) {
    return feed.toBuilder()
        // A feed that is asked for by hand is read now.
        .every(sources.isEmpty() && name == null ? feed.every() : null)
        .key(key.isEmpty() ? feed.key() : key)
        .published(published == null ? feed.published() : published)
        .build();
  }
}
