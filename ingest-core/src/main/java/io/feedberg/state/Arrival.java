package io.feedberg.state;

import io.feedberg.config.Checksum;
import java.io.Serializable;
import java.time.Instant;

/**
 * A record file, or one read of an API, as a poll found it.
 *
 * @param name its path within its folder, or else its file name; empty where it is not known
 * @param place a digest of the source that led to it
 * @param content a hash of its bytes
 * @param seen when it was asked for, or when its folder was listed
 * @param settings a digest of the settings that it was read with; empty if it could not be read
 * @param endsMidLine whether it is text with no line break at its end
 */
public record Arrival(
    FileName name,
    Via via,
    String place,
    String content,
    Instant modified,
    Instant seen,
    String settings,
    boolean endsMidLine)
    implements Serializable {

  public enum Via {
    /** Found in a folder, where its name may rank it. */
    FOLDER,
    /** Named as a source, so it ranks by when it came. */
    SOURCE
  }

  public String path() {
    return name.path();
  }

  public boolean isInFolder() {
    return via == Via.FOLDER;
  }

  public boolean isFailed() {
    return settings.isEmpty();
  }

  public Arrival failed() {
    return readWith("");
  }

  Arrival readWith(String digest) {
    return new Arrival(name, via, place, content, modified, seen, digest, endsMidLine);
  }

  public Arrival endingMidLine() {
    return new Arrival(name, via, place, content, modified, seen, settings, true);
  }

  /** With one more page of an API. */
  public Arrival plus(String pageHash) {
    return new Arrival(
        name, via, place, Checksum.of(content + pageHash), modified, seen, settings, endsMidLine);
  }
}
