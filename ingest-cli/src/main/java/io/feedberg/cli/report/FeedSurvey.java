package io.feedberg.cli.report;

import io.feedberg.admin.FeedActivity;
import io.feedberg.cli.output.Words;
import io.feedberg.cli.report.FeedHealth.Status;
import io.feedberg.run.RunRecord;
import io.feedberg.runlog.RejectTable;
import io.feedberg.runlog.RunLog;
import io.feedberg.state.Adoption;
import io.feedberg.state.Delivery;
import io.feedberg.state.FeedLog;
import io.feedberg.state.FeedStateTable;
import io.feedberg.state.FeedStatus;
import io.feedberg.table.IngestTables;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/** Judges the health of one table's feeds, for the feeds command and for the report. */
public final class FeedSurvey {
  static final Duration DORMANT_AFTER = Duration.ofDays(90);

  private final IngestTables tables;
  private final Table entries;
  private final Instant now;
  private final Map<String, FeedStatus> states;
  private final Map<String, FeedLog> logs;

  private record Read(Instant at, long entries, long rejected) {}

  private record Verdict(Status status, @Nullable String fault) {}

  public FeedSurvey(IngestTables tables, Instant now) {
    this.tables = tables;
    this.now = now;
    entries = tables.existingEntries();
    states = new FeedStateTable(tables).read();
    logs = Adoption.preview(entries, states, List.of()).feeds();
  }

  /** In no order. */
  public List<FeedHealth> feeds() {
    Map<String, FeedActivity> activity =
        new HashMap<>(
            FeedActivity.of(entries, states.keySet(), LocalDate.ofInstant(now, ZoneOffset.UTC)));
    states.keySet().forEach(name -> activity.putIfAbsent(name, new FeedActivity()));
    Map<String, Instant> newest =
        NewestPosts.of(
            entries,
            activity.entrySet().stream()
                .filter(feed -> feed.getValue().entries() > 0)
                .map(Map.Entry::getKey)
                .filter(name -> deliveries(name).isEmpty())
                .collect(Collectors.toSet()),
            now);
    Map<String, Read> reads = lastReads();
    List<FeedHealth> feeds = new ArrayList<>();
    activity.forEach(
        (name, rows) -> {
          FeedStatus state = states.get(name);
          Verdict verdict =
              state == null
                  ? new Verdict(Status.UNKNOWN, null)
                  : judge(state, reads.get(name), newest.get(name));
          feeds.add(
              new FeedHealth(
                  name,
                  tables.name().toString(),
                  verdict.status,
                  verdict.fault,
                  rows.entries(),
                  state == null ? null : state.lastPolled(),
                  state == null ? null : state.lastSuccess(),
                  state == null ? null : state.lastNews(),
                  newest.get(name),
                  rows.recent()));
        });
    return feeds;
  }

  List<Delivery> deliveries(String feed) {
    FeedLog log = logs.get(feed);
    return log == null
        ? List.of()
        : log.deliveries().stream().filter(delivery -> !delivery.isBaseline()).toList();
  }

  private Verdict judge(FeedStatus state, @Nullable Read read, @Nullable Instant newestPost) {
    if (state.health().error() != null) {
      return new Verdict(Status.FAILING, state.health().error());
    } else if (read != null && 2 * read.rejected > read.entries) {
      return new Verdict(
          Status.REJECTING,
          Words.number(read.rejected)
              + " of "
              + Words.number(read.entries)
              + " entries were rejected on "
              + LocalDate.ofInstant(read.at, ZoneOffset.UTC));
    } else if (state.silence() != null) {
      return new Verdict(Status.SILENT, state.silence());
    }
    Instant fresh =
        newestPost != null
            ? newestPost
            : Objects.requireNonNullElse(state.lastNews(), state.firstPolled());
    return new Verdict(
        fresh.plus(DORMANT_AFTER).isBefore(now)
            ? Status.DORMANT
            : state.health().deferred() ? Status.DEFERRED : Status.OK,
        null);
  }

  /** Each feed's last logged read of any entries. Without any reject, the log is not opened. */
  private Map<String, Read> lastReads() {
    Map<String, Read> reads = new HashMap<>();
    if (new RejectTable(tables).rows().find().map(Table::currentSnapshot).isPresent()) {
      new RunLog(tables)
          .forEach(
              run -> {
                for (RunRecord.FeedOutcome feed : run.feeds()) {
                  long read =
                      feed.inserted()
                          + feed.updated()
                          + feed.deleted()
                          + feed.unchanged()
                          + feed.stale()
                          + feed.duplicates()
                          + feed.rejected();
                  if (read > 0) {
                    reads.merge(
                        feed.name(),
                        new Read(run.startedAt(), read, feed.rejected()),
                        BinaryOperator.maxBy(Comparator.comparing(Read::at)));
                  }
                }
              });
    }
    return reads;
  }
}
