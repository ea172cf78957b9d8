package io.feedberg.state;

import io.feedberg.storage.StrictTransaction;
import io.feedberg.storage.sorted.SortedEntries;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.io.FileIO;

/**
 * One feed's statements. For each row and set of columns only the strongest is kept, so they grow
 * with the table and not with time. Files are never changed, since a rollback goes back to them.
 */
public final class StatementFiles {
  private final StrictTransaction transaction;
  private final Ranking ranking;
  private final SortedEntries<Statement> statements;

  /** Prepares to add statements. Until {@link #save}, the log goes on naming the old files. */
  public StatementFiles(StrictTransaction transaction, Ranking ranking) {
    this.transaction = transaction;
    this.ranking = ranking;
    statements = logged(transaction.table().io(), ranking);
  }

  private static SortedEntries<Statement> logged(FileIO io, Ranking ranking) {
    return new SortedEntries<>(
        io, Statement.LAYOUT, ranking.log().statementFiles, ofRow -> fold(ranking, ofRow));
  }

  /** Hands over the logged statements under each of these keys that has any. It sorts the keys. */
  public static void find(
      FileIO io, Ranking ranking, long[] keys, Consumer<List<Statement>> found) {
    logged(io, ranking).find(keys, found);
  }

  public void add(Statement statement) {
    statements.add(statement);
    if (statements.isFull()) {
      flush();
    }
  }

  /** Writes what is in memory. It does not touch the log. */
  public void flush() {
    if (statements.hasUnsaved()) {
      String location = DeliveryLog.folder(transaction.table()) + transaction.newName("puffin");
      statements.flush(transaction.create(location)).stream()
          .filter(replaced -> !ranking.log().statementFiles.contains(replaced))
          .forEach(own -> transaction.supersede(own.location()));
    }
  }

  /** Makes the log name the new files, once all is flushed. */
  public void save() {
    ranking.log().statementFiles.clear();
    ranking.log().statementFiles.addAll(statements.files());
  }

  /**
   * Takes one row's statements, newest file first. A reload's replaces the delivery's older one.
   */
  private static List<Statement> fold(Ranking ranking, List<Statement> ofRow) {
    Set<Integer> deliveries = new HashSet<>();
    Map<Integer, Statement> byColumns = new HashMap<>();
    for (Statement statement : ofRow) {
      if (deliveries.add(statement.number())) {
        byColumns.merge(
            statement.columns(),
            statement,
            (kept, next) -> ranking.outranks(next, kept) ? next : kept);
      }
    }
    return List.copyOf(byColumns.values());
  }
}
