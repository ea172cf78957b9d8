package io.feedberg.cli;

import io.feedberg.config.ConfigException;
import io.feedberg.config.FeedsFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Keeps the plan of the last good feeds file. */
final class FeedsFileReloader {
  /** A contract may change while the feeds file does not. */
  private static final Duration REREAD_EVERY = Duration.ofMinutes(1);

  private final Path path;
  private final Function<FeedsFile, WatchPlan> planner;
  private final Invocation invocation;
  private FeedsFile file;
  private List<?> lastSeen = List.of();
  private List<?> lastRead = List.of();
  private Instant readAt;
  private volatile WatchPlan plan;
  private volatile @Nullable String problem;

  FeedsFileReloader(
      Path path, FeedsFile file, Function<FeedsFile, WatchPlan> planner, Invocation invocation) {
    this.path = path;
    this.file = file;
    this.planner = planner;
    this.invocation = invocation;
    this.plan = planner.apply(file);
    this.readAt = invocation.clock().instant();
  }

  WatchPlan plan() {
    return plan;
  }

  boolean isBroken() {
    return problem != null;
  }

  /** Returns whether there is a new plan. A file is read once two looks find it the same. */
  boolean reload() {
    List<?> before = lastSeen;
    lastSeen = attributes();
    Instant now = invocation.clock().instant();
    if (!lastSeen.equals(before)
        || (lastSeen.equals(lastRead) && now.isBefore(readAt.plus(REREAD_EVERY)))) {
      return false;
    }
    lastRead = lastSeen;
    readAt = now;
    try {
      return adopt(FeedsFile.read(path));
    } catch (ConfigException e) {
      if (!Objects.equals(problem, e.getMessage())) {
        invocation.terminal().error(e.getMessage() + "; going on with the last good feeds file");
      }
      problem = String.valueOf(e.getMessage());
      return false;
    }
  }

  private boolean adopt(FeedsFile read) {
    boolean isNew = !read.equals(file);
    if (isNew) {
      plan = planner.apply(read);
      file = read;
      invocation.terminal().hide(plan.secrets());
    }
    if (isNew || problem != null) {
      invocation.terminal().note("Reloaded " + path);
    }
    problem = null;
    return isNew;
  }

  /** The file's key changes when a ConfigMap's link is swapped. */
  private List<?> attributes() {
    try {
      BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
      return Arrays.asList(now.lastModifiedTime(), now.size(), now.fileKey());
    } catch (IOException e) {
      return List.of(e.getClass());
    }
  }
}
