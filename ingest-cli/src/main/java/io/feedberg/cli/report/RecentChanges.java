package io.feedberg.cli.report;

import io.feedberg.changelog.ChangeLog;
import io.feedberg.changelog.ChangeReader;
import io.feedberg.changelog.LoggedChange;
import io.feedberg.changelog.RowChange;
import io.feedberg.cli.output.Text;
import io.feedberg.config.Secrets;
import io.feedberg.storage.RowJson;
import io.feedberg.table.Column;
import io.feedberg.table.Columns;
import io.feedberg.table.IngestTables;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** The last few inserts, and apart from them the last few edits and deletes. */
final class RecentChanges {
  private static final int SHOWN = 8;
  private static final long CHANGES_SEARCHED = 200_000;
  private static final int MOST_FIELDS = 4;
  private static final int LONGEST_VALUE = 100;
  private static final int CONTEXT = 25;

  private final Secrets secrets;
  private final List<Change> changes = new ArrayList<>();

  /**
   * One row's change.
   *
   * @param name the entry's title, or else its id
   * @param link only ever an http or https address
   */
  record Change(
      RowChange.Op op,
      long cursor,
      Instant at,
      String feed,
      @Nullable String source,
      String name,
      @Nullable URI link,
      List<Edit> edits,
      long moreEdits) {}

  record Group(String title, List<Change> items) {}

  record Edit(String column, String before, String after) {}

  RecentChanges(Secrets secrets) {
    this.secrets = secrets;
  }

  void add(IngestTables tables) {
    Table entries = tables.existingEntries();
    Columns columns = new Columns(entries);
    ChangeReader log = new ChangeReader(entries, new ChangeLog(tables));
    Expression searched =
        Expressions.greaterThan(LoggedChange.CURSOR, log.last() - CHANGES_SEARCHED);
    for (Expression kind :
        List.<Expression>of(
            Expressions.equal("op", "insert"), Expressions.notEqual("op", "insert"))) {
      Expression filter = Expressions.and(searched, kind);
      log.forEach(
          filter,
          log.beforeLast(filter, SHOWN),
          SHOWN,
          whole -> changes.add(describe(whole, columns)));
    }
  }

  /** Those that are not empty. */
  List<Group> groups() {
    return Stream.of(
            new Group("Edits and deletes", newest(change -> change.op != RowChange.Op.INSERT)),
            new Group("New entries", newest(change -> change.op == RowChange.Op.INSERT)))
        .filter(group -> !group.items.isEmpty())
        .toList();
  }

  private List<Change> newest(Predicate<Change> kind) {
    return changes.stream()
        .filter(kind)
        .sorted(Comparator.comparing(Change::at).thenComparingLong(Change::cursor).reversed())
        .limit(SHOWN)
        .toList();
  }

  private Change describe(ChangeReader.Whole whole, Columns columns) {
    LoggedChange logged = whole.logged();
    Map<String, String> before = whole.before() == null ? Map.of() : RowJson.cells(whole.before());
    Map<String, String> after = whole.after() == null ? Map.of() : RowJson.cells(whole.after());
    Map<String, String> row = after.isEmpty() ? before : after;
    List<Edit> edits =
        before.isEmpty() || after.isEmpty()
            ? List.of()
            : Stream.concat(before.keySet().stream(), after.keySet().stream())
                .distinct()
                .filter(name -> name.equals("_extra") || !name.startsWith("_"))
                .filter(name -> !Objects.equals(before.get(name), after.get(name)))
                .map(
                    name ->
                        edit(
                            name,
                            secrets.redact(before.getOrDefault(name, "")),
                            secrets.redact(after.getOrDefault(name, ""))))
                .toList();
    String title = cell(row, columns, Column.TITLE);
    return new Change(
        logged.change().op(),
        logged.cursor(),
        logged.changedAt(),
        logged.change().feed(),
        logged.change().source(),
        title.isBlank() ? logged.change().id() : title,
        webLink(cell(row, columns, Column.LINK)),
        edits.stream().limit(MOST_FIELDS).toList(),
        Math.max(0, edits.size() - MOST_FIELDS));
  }

  private static String cell(Map<String, String> row, Columns columns, Column column) {
    return columns.has(column) ? row.getOrDefault(columns.name(column), "") : "";
  }

  /** A long text is shown from shortly before its first difference. */
  private static Edit edit(String column, String before, String after) {
    int common = Arrays.mismatch(before.toCharArray(), after.toCharArray());
    int start =
        Math.max(before.length(), after.length()) <= LONGEST_VALUE
            ? 0
            : Math.max(0, common - CONTEXT);
    return new Edit(column, excerpt(before, start), excerpt(after, start));
  }

  private static String excerpt(String text, int start) {
    return start == 0
        ? Text.cut(text, LONGEST_VALUE)
        : "…"
            + Text.cut(
                text.substring(Character.isLowSurrogate(text.charAt(start)) ? start + 1 : start),
                LONGEST_VALUE);
  }

  private @Nullable URI webLink(String text) {
    try {
      return text.matches("(?i)https?://.+") && secrets.redact(text).equals(text)
          ? new URI(text)
          : null;
    } catch (URISyntaxException e) {
      return null;
    }
  }
}
