package io.feedberg.poll;

import io.feedberg.config.ApiSettings;
import io.feedberg.config.Names;
import io.feedberg.config.Window;
import io.feedberg.parse.Entry;
import io.feedberg.source.http.Address;
import io.feedberg.state.Arrival;
import io.feedberg.state.Watermark;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Says where an incremental read starts, and finds the watermark that it reaches. */
final class IncrementalRead {
  private final ApiSettings.Incremental settings;
  private final FeedTaskContext feedContext;
  private final Window window;
  private final WatermarkFormat format;
  private final Instant started;
  private final String field;
  private final Map<String, String> names = new HashMap<>();
  private @Nullable Value greatest;
  private boolean hasRecords;

  private record Value(String text, BigDecimal rank) {}

  IncrementalRead(
      ApiSettings.Incremental settings, PollContext context, FeedTaskContext feedContext) {
    this.settings = settings;
    this.feedContext = feedContext;
    this.window = context.settings().window();
    this.format = new WatermarkFormat(settings, feedContext.task().feed().timezone());
    this.started = context.clock().instant();
    this.field = Names.of(settings.field());
  }

  Address start(Address source) {
    if (window.since() != null) {
      Watermark known = feedContext.policy().watermark();
      return source.with(
          settings.param(), format.since(window.since(), known == null ? null : known.value()));
    }
    Watermark from = feedContext.policy().resumesFrom();
    if (from == null) {
      return source;
    }
    raise(from.value());
    return source.with(settings.param(), format.after(from.value()));
  }

  void observe(Entry entry) {
    hasRecords = true;
    String value = entry.first(keyIn(entry));
    // One wrong date would stop the feed, and what changes during a read may be on a page behind
    // it.
    Instant time = value == null ? null : format.time(value);
    if (value != null && (time == null || !time.isAfter(started))) {
      raise(value);
    }
  }

  private String keyIn(Entry entry) {
    return entry.fields().containsKey(settings.field())
        ? settings.field()
        : entry.fields().keySet().stream()
            .filter(key -> names.computeIfAbsent(key, Names::of).equals(field))
            .findFirst()
            .orElse(settings.field());
  }

  private void raise(String value) {
    BigDecimal rank = format.rank(value);
    if (rank != null && (greatest == null || rank.compareTo(greatest.rank()) > 0)) {
      greatest = new Value(value, rank);
    }
  }

  /** The delivery, once its last page has been read. */
  Arrival end(Arrival pages) {
    if (greatest == null && hasRecords) {
      feedContext.note(
          "`incremental` names "
              + settings.field()
              + ", but no record has a number or a past time in it, so the next run reads all of them again");
    }
    return feedContext.policy().endOfIncrement(pages, greatest == null ? null : greatest.text());
  }
}
