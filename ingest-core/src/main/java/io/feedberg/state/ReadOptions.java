package io.feedberg.state;

import io.feedberg.config.Feed;
import io.feedberg.config.SettingsDigest;
import io.feedberg.config.Window;
import java.io.Serializable;

/**
 * What a run was asked to read, beyond what is new.
 *
 * @param reload whether to read everything again, also what is known
 */
public record ReadOptions(Window window, boolean reload) implements Serializable {
  public static final ReadOptions DEFAULT = new ReadOptions(Window.ALL, false);

  /** A run with a window applies only part of a file, so the next one without has to read it. */
  String settings(Feed feed) {
    return SettingsDigest.ofReading(feed)
        + (window.isAll() ? "" : " " + window.since() + "/" + window.until());
  }

  /** Whether a logged delivery is to be applied again, at its old rank. */
  boolean mustReload(Feed feed, Delivery known) {
    String logged = known.arrival().settings();
    return !known.isUndone()
        && (reload
            || !(known.isNameless()
                ? logged.equals(SettingsDigest.of(feed))
                : logged.equals(SettingsDigest.ofReading(feed)) || logged.equals(settings(feed))));
  }
}
