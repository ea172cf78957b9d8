package io.feedberg.cli.report;

import io.feedberg.cli.output.Words;
import io.feedberg.cli.report.FeedHealth.Status;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One kind of thing that someone should look at, with its first few cases.
 *
 * @param section the part of the page that has them all; empty if all are shown here
 */
record Attention(String title, String tone, String section, long count, List<Case> cases) {
  static final Duration RECENT = Duration.ofDays(7);
  private static final int SHOWN = 3;

  record Case(String subject, @Nullable String detail) {}

  /** The gravest first. */
  static List<Attention> of(
      List<FeedHealth> feeds,
      RecentRuns runs,
      Timeline timeline,
      OpenRejects rejects,
      Instant now) {
    Set<String> rejecting =
        feeds.stream()
            .filter(feed -> feed.status() == Status.REJECTING)
            .map(FeedHealth::name)
            .collect(Collectors.toSet());
    String lately = " in the last " + RECENT.toDays() + " days";
    return Stream.of(
            of(
                "The last run failed",
                "failing",
                "",
                runs.lastByTable().entrySet().stream()
                    .filter(last -> last.getValue().error() != null)
                    .map(last -> new Case(last.getKey(), last.getValue().error()))),
            of(
                "No run" + lately,
                "silent",
                "",
                runs.lastByTable().entrySet().stream()
                    .filter(last -> last.getValue().startedAt().isBefore(now.minus(RECENT)))
                    .map(
                        last ->
                            new Case(
                                last.getKey(),
                                "last run on "
                                    + LocalDate.ofInstant(
                                        last.getValue().startedAt(), ZoneOffset.UTC)))),
            of("Failing", "failing", "feeds", faults(feeds, Status.FAILING)),
            of("Mostly rejected", "rejecting", "feeds", faults(feeds, Status.REJECTING)),
            of("Silent for longer than expected", "silent", "feeds", faults(feeds, Status.SILENT)),
            of(
                "Drift" + lately,
                "drift",
                "schema",
                timeline.steps().stream()
                    .filter(step -> step.at() != null && step.at().isAfter(now.minus(RECENT)))
                    .flatMap(step -> step.causes().stream())
                    .flatMap(Attention::drift)),
            of(
                "Feeds with rejects" + lately,
                "drift",
                "rejects",
                rejects.recentByFeed().entrySet().stream()
                    .filter(feed -> !rejecting.contains(feed.getKey()))
                    .map(
                        feed ->
                            new Case(
                                feed.getKey(),
                                Words.count(feed.getValue().count(), "reject")
                                    + ": "
                                    + feed.getValue().last().reason()))),
            of(
                "Nothing new for " + FeedSurvey.DORMANT_AFTER.toDays() + " days",
                "dormant",
                "feeds",
                feeds.stream()
                    .filter(feed -> feed.status() == Status.DORMANT)
                    .map(
                        feed ->
                            new Case(
                                feed.name(),
                                feed.newestPost() == null
                                    ? null
                                    : "newest post on "
                                        + LocalDate.ofInstant(feed.newestPost(), ZoneOffset.UTC)))))
        .filter(kind -> kind.count > 0)
        .toList();
  }

  private static Stream<Case> drift(Timeline.Cause cause) {
    return cause.lines().stream()
        .filter(line -> line.drift() != null)
        .map(line -> new Case(String.valueOf(cause.feed()), line.field() + " " + line.change()));
  }

  private static Stream<Case> faults(List<FeedHealth> feeds, Status status) {
    return feeds.stream()
        .filter(feed -> feed.status() == status)
        .map(feed -> new Case(feed.name(), feed.fault()));
  }

  private static Attention of(String title, String tone, String section, Stream<Case> cases) {
    List<Case> all = cases.toList();
    return new Attention(
        title,
        tone,
        section,
        all.size(),
        all.stream().limit(section.isEmpty() ? all.size() : SHOWN).toList());
  }

  long more() {
    return count - cases.size();
  }
}
