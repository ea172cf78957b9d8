package io.feedberg.cli.report;

import io.feedberg.admin.FeedActivity;
import io.feedberg.cli.output.Words;
import io.feedberg.config.Secrets;
import io.feedberg.run.RunRecord;
import io.feedberg.runlog.RunLog;
import io.feedberg.table.IngestTables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One HTML page on some tables and their feeds. It has no script, and loads nothing. */
public final class ReportPage {
  private static final int FEEDS_SHOWN = 12;

  private final Instant now;
  private final Secrets secrets;
  private final List<String> tableNames = new ArrayList<>();
  private final List<FeedHealth> found = new ArrayList<>();
  private final List<FieldShares> fields = new ArrayList<>();
  private final Timeline timeline = new Timeline();
  private final RecentRuns runs;
  private final RecentChanges changes;
  private final OpenRejects rejects;

  record FeedRow(FeedHealth feed, Sparkline days) {}

  public ReportPage(Instant now, Secrets secrets) {
    this.now = now;
    this.secrets = secrets;
    runs = new RecentRuns(now);
    changes = new RecentChanges(secrets);
    rejects = new OpenRejects(now.minus(Attention.RECENT));
  }

  /** The page for those of the tables that exist, as they were when each was first loaded. */
  public static String render(List<IngestTables> tables, Instant now, Secrets secrets) {
    ReportPage page = new ReportPage(now, secrets);
    tables.stream().filter(table -> table.findEntries().isPresent()).forEach(page::add);
    return page.html();
  }

  /** Reads all that the page needs of a table, which must exist. */
  public void add(IngestTables tables) {
    String name = tables.name().toString();
    FeedSurvey survey = new FeedSurvey(tables, now);
    tableNames.add(name);
    found.addAll(survey.feeds());
    List<RunRecord> drifted = new ArrayList<>();
    new RunLog(tables)
        .forEach(
            run -> {
              runs.add(name, run);
              if (!run.drift().isEmpty()) {
                drifted.add(run.withFeeds(List.of()));
              }
            });
    timeline.add(tables.existingEntries(), drifted, survey);
    fields.addAll(FieldShares.of(tables.existingEntries()));
    changes.add(tables);
    rejects.add(tables);
  }

  public String html() {
    List<FeedHealth> feeds = FeedHealth.troubleFirst(found);
    Map<String, Object> page = new HashMap<>();
    page.put(
        "subject",
        tableNames.size() == 1
            ? tableNames.get(0)
            : "Feeds in " + Words.count(tableNames.size(), "table"));
    page.put("hasSeveralTables", tableNames.size() > 1);
    page.put(
        "lastRun",
        runs.lastByTable().values().stream()
            .map(RunRecord::startedAt)
            .max(Comparator.naturalOrder())
            .stream()
            .toList());
    page.put("feedCount", (long) feeds.size());
    page.put("entryCount", found.stream().mapToLong(FeedHealth::entries).sum());
    page.put("totals", FeedHealth.totals(feeds));
    page.put("attention", Attention.of(feeds, runs, timeline, rejects, now));
    page.put("chartDays", RecentRuns.DAYS);
    page.put("charts", runs.charts());
    page.put("sparkDays", FeedActivity.DAYS);
    page.put(
        "feedParts",
        Fold.after(
            FEEDS_SHOWN,
            feeds.stream().map(feed -> new FeedRow(feed, new Sparkline(feed.recent()))).toList(),
            row -> Words.value(row.feed.status())));
    page.put("timeline", timeline.parts());
    page.put("fields", fields);
    page.put("changeLists", changes.groups());
    page.put("rejects", rejects);
    return new PageTemplate(now, secrets).fill(page);
  }
}
