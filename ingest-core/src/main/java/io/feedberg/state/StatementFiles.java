package io.feedberg.state;

import io.feedberg.storage.SortedFile;
import io.feedberg.storage.StrictTransaction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.io.FileIO;

/**
 * One feed's statements. For each row and set of columns only the strongest is kept, so they grow
 * with the table and not with time. Files are never changed, since a rollback goes back to them.
 */
public final class StatementFiles {
  private static final Comparator<Statement> BY_KEY = Comparator.comparingLong(Statement::key);
  private static final int IN_MEMORY =
      (int) Math.min(1 << 21, Runtime.getRuntime().maxMemory() >> 10);

  private final StrictTransaction transaction;
  private final Ranking ranking;
  private final List<SortedFile> files;
  private final Set<SortedFile> ownFiles = new HashSet<>();
  private final List<Statement> unsaved = new ArrayList<>();

  /** Prepares to add statements. Until {@link #save}, the log goes on naming the old files. */
  public StatementFiles(StrictTransaction transaction, Ranking ranking) {
    this.transaction = transaction;
    this.ranking = ranking;
    this.files = new ArrayList<>(ranking.log().statementFiles);
  }

  /** The logged statements under these keys, by key. */
  public static Map<Long, List<Statement>> find(FileIO io, Ranking ranking, long[] keys) {
    Arrays.sort(keys);
    List<Iterator<Statement>> runs = new ArrayList<>();
    for (SortedFile file : ranking.log().statementFiles) {
      try (SortedFile.Reader<Statement> reader = file.open(io, Statement.LAYOUT)) {
        runs.add(0, reader.find(keys));
      }
    }
    Map<Long, List<Statement>> found = new HashMap<>();
    SortedFile.merge(runs, BY_KEY, ofRow -> found.put(ofRow.get(0).key(), fold(ranking, ofRow)));
    return found;
  }

  public void add(Statement statement) {
    unsaved.add(statement);
    if (unsaved.size() >= IN_MEMORY) {
      flush();
    }
  }

  /** Writes what is left, and makes the log name the new files. */
  public void save() {
    if (!unsaved.isEmpty()) {
      flush();
    }
    ranking.log().statementFiles.clear();
    ranking.log().statementFiles.addAll(files);
  }

  private void flush() {
    unsaved.sort(BY_KEY);
    List<SortedFile.Reader<Statement>> folded = new ArrayList<>();
    try {
      List<Iterator<Statement>> runs = new ArrayList<>(List.of(unsaved.iterator()));
      for (SortedFile file : SortedFile.takeSmallest(files, unsaved.size())) {
        folded.add(file.open(transaction.table().io(), Statement.LAYOUT));
        runs.add(folded.get(folded.size() - 1).all());
        if (ownFiles.contains(file)) {
          transaction.supersede(file.location());
        }
      }
      SortedFile written =
          SortedFile.write(
              transaction.create(
                  DeliveryLog.folder(transaction.table()) + transaction.newName("puffin")),
              Statement.LAYOUT,
              out -> SortedFile.merge(runs, BY_KEY, ofRow -> fold(ranking, ofRow).forEach(out)));
      files.add(written);
      ownFiles.add(written);
      unsaved.clear();
    } finally {
      folded.forEach(SortedFile.Reader::close);
    }
  }

  /**
   * Takes one row's statements, newest file first. A reload's replaces the delivery's older one.
   */
  private static List<Statement> fold(Ranking ranking, List<Statement> ofRow) {
    if (ofRow.size() == 1) {
      return List.of(ofRow.get(0));
    }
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
