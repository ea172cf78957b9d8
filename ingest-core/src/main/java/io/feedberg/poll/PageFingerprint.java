package io.feedberg.poll;

import io.feedberg.conform.DocumentSchema;
import io.feedberg.conform.PostIds;
import io.feedberg.conform.Reject;
import io.feedberg.conform.Row;
import io.feedberg.conform.RowSink;
import io.feedberg.parse.Entry;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The posts of one page, as short hashes: one of each id, and one of each link and title, so that a
 * post is still known when its guid has been regenerated.
 */
final class PageFingerprint {
  /** The newest posts are the last to leave a feed, so a few of them stand for all. */
  private static final int REMEMBERED = 20;

  private final Set<Integer> marks = new HashSet<>();
  private final Queue<Post> newest =
      new PriorityQueue<>(
          Comparator.comparing(Post::published).thenComparingLong(post -> -post.position()));
  private long count;

  private record Post(Instant published, long position, List<Integer> marks) {}

  RowSink watching(RowSink sink) {
    return new RowSink() {
      @Override
      public void begin(
          DocumentSchema.Kind kind,
          DocumentSchema.DateRole published,
          DocumentSchema.DateRole updated) {
        sink.begin(kind, published, updated);
      }

      @Override
      public void accept(Row row) {
        add(row);
        sink.accept(row);
      }

      @Override
      public void reject(Reject reject) {
        sink.reject(reject);
      }
    };
  }

  private void add(Row row) {
    int id = PostIds.canonical(row.id()).hashCode();
    String link = first(row, Entry.LINK);
    List<Integer> own =
        link == null
            ? List.of(id)
            : List.of(id, Objects.hash(PostIds.canonical(link), first(row, Entry.TITLE)));
    marks.addAll(own);
    newest.add(new Post(Objects.requireNonNullElse(row.date(), Instant.EPOCH), count++, own));
    if (newest.size() > REMEMBERED) {
      newest.remove();
    }
  }

  private static @Nullable String first(Row row, String key) {
    for (Row.Cell cell : row.cells()) {
      if (cell.field().key().equals(key) && !cell.values().isEmpty()) {
        return cell.values().get(0);
      }
    }
    return null;
  }

  boolean isEmpty() {
    return marks.isEmpty();
  }

  /** What to remember, for a later {@link #overlaps}. */
  String newest() {
    return newest.stream()
        .flatMap(post -> post.marks().stream())
        .map(Integer::toHexString)
        .sorted()
        .collect(Collectors.joining(" "));
  }

  /** The dates of the newest posts, newest first. */
  List<Instant> dates() {
    return newest.stream()
        .map(Post::published)
        .filter(date -> date.isAfter(Instant.EPOCH))
        .sorted(Comparator.reverseOrder())
        .toList();
  }

  boolean overlaps(String remembered) {
    return Stream.of(remembered.split(" ", -1))
        .anyMatch(mark -> marks.contains(Integer.parseUnsignedInt(mark, 16)));
  }

  boolean addsNothingTo(PageFingerprint other) {
    return other.marks.containsAll(marks);
  }

  /** Equal for two pages of the same posts. */
  int fingerprint() {
    return marks.hashCode();
  }
}
