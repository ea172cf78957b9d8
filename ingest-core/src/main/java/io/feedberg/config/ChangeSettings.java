package io.feedberg.config;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How a feed's deliveries may change its rows, and what is kept of that.
 *
 * @param deleteWhen by field, the values that mark a record as deleted; all fields must match
 * @param guards by the name of their setting
 * @param logged whether changes go to the change log
 * @param keptFor how long they stay there; null for as long as the log's own property says
 */
public record ChangeSettings(
    Mode mode,
    Map<String, List<String>> deleteWhen,
    Map<String, Threshold> guards,
    boolean logged,
    @Nullable Duration keptFor)
    implements Serializable {
  public static final ChangeSettings DEFAULT =
      new ChangeSettings(Mode.UPSERT, Map.of(), Map.of(), true, null);
  public static final String MAX_DELETED = "max_deleted";
  public static final String MAX_CHANGED = "max_changed";
  public static final String MAX_REJECTED = "max_rejected";

  static final List<String> KEYS =
      List.of(
          "mode", "delete_when", MAX_DELETED, MAX_CHANGED, MAX_REJECTED, "changes", "keep_changes");

  private static final Threshold HALF = new Threshold(50, true);

  /** What a delivery says of the rows that it lacks. */
  public enum Mode {
    /** Nothing. */
    UPSERT,
    /** That they are gone. */
    SNAPSHOT
  }

  public boolean isSnapshot() {
    return mode == Mode.SNAPSHOT;
  }

  /** The guard of this name, if there is one. */
  public @Nullable Threshold guard(String name) {
    return guards.getOrDefault(name, isSnapshot() && name.equals(MAX_DELETED) ? HALF : null);
  }

  ChangeSettings with(Yaml value) {
    return switch (value.key()) {
      case "mode" ->
          new ChangeSettings(value.choice(Mode.values()), deleteWhen, guards, logged, keptFor);
      case "delete_when" -> new ChangeSettings(mode, markers(value), guards, logged, keptFor);
      case "changes" -> new ChangeSettings(mode, deleteWhen, guards, value.flag(), keptFor);
      case "keep_changes" ->
          new ChangeSettings(mode, deleteWhen, guards, logged, value.as(Times::duration));
      default -> {
        Map<String, Threshold> more = new TreeMap<>(guards);
        more.put(value.key(), value.as(Threshold::parse));
        yield new ChangeSettings(mode, deleteWhen, more, logged, keptFor);
      }
    };
  }

  private static Map<String, List<String>> markers(Yaml value) {
    Map<String, List<String>> markers = new TreeMap<>();
    value.entries().forEach((field, values) -> markers.put(field, values.texts()));
    return markers;
  }
}
