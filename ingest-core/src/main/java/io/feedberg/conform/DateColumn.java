package io.feedberg.conform;

import io.feedberg.config.Feed;
import io.feedberg.config.FeedException;
import io.feedberg.conform.WrittenDate.Order;
import java.time.ZoneId;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Reads one field's dates, letting the plain ones settle the order of those like 03/04/2026. */
final class DateColumn {
  private final String name;
  private final ZoneId home;
  private final @Nullable DatePattern pattern;
  private final DocumentSchema.Kind kind;
  private final Runnable survey;
  private final Map<Order, String> examples = new ConcurrentHashMap<>();

  /** Running {@code survey} has every value of the field shown to {@link #witness}. */
  DateColumn(String name, Feed feed, DocumentSchema.Kind kind, Runnable survey) {
    this.name = name;
    this.home = feed.timezone();
    this.pattern = feed.dateFormat() == null ? null : new DatePattern(feed.dateFormat());
    this.kind = kind;
    this.survey = survey;
  }

  void witness(String text) {
    if (pattern == null && examples.size() < 2) {
      WrittenDate written = DateScanner.scan(text, home);
      if (written != null) {
        learn(written, text);
      }
    }
  }

  /**
   * Returns null for text that is no date, and for a post's date whose order stays open.
   *
   * @throws FeedException if a record file leaves the order open, or has both
   */
  @Nullable WrittenDate read(String text, String position) {
    if (pattern != null) {
      return pattern.read(text.strip(), home);
    }
    WrittenDate written = DateScanner.scan(text, home);
    if (written == null || written.readings().isEmpty()) {
      return written;
    }
    learn(written, text);
    if (written.date() == null) {
      survey.run();
    }
    if (!kind.isPosts()) {
      requireOneOrder(text, position);
    }
    if (written.date() != null) {
      return written;
    }
    return examples.size() == 1 ? written.in(examples.keySet().iterator().next()) : null;
  }

  private void learn(WrittenDate written, String text) {
    if (written.date() != null && !written.readings().isEmpty()) {
      // A dotted date that would work either way has been taken as day first.
      Order order = written.evidence();
      examples.computeIfAbsent(order == null ? Order.DAY_FIRST : order, first -> text);
    }
  }

  private void requireOneOrder(String text, String position) {
    if (examples.isEmpty()) {
      throw new FeedException(
          "%s: %s is %s, and no value shows whether the day or the month comes first; set date_format to dd/MM/yyyy or MM/dd/yyyy"
              .formatted(position, name, JsonText.excerpt(text)));
    }
    if (examples.size() > 1) {
      throw new FeedException(
          "%s has the day first in %s but the month first in %s; mend the file, or set date_format"
              .formatted(name, example(Order.DAY_FIRST), example(Order.MONTH_FIRST)));
    }
  }

  private String example(Order order) {
    return JsonText.excerpt(examples.getOrDefault(order, ""));
  }
}
