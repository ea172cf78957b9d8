package io.feedberg.state;

import io.feedberg.config.Checksum;
import java.io.Serializable;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A record file, or one read of an API, as a poll found it.
 *
 * @param name its path within its folder, or else its file name; empty where it is not known
 * @param place a digest of the source that led to it
 * @param content a hash of its bytes
 * @param seen when it was asked for, or when its folder was listed
 * @param settings a digest of the settings that it was read with; empty if it could not be read
 * @param endsMidLine whether it is text with no line break at its end
 * @param complete whether it shows all that its source holds: not if the read broke off before the
 *     last page, asked only for what is new, or was limited by the run's window
 * @param watermark where an incremental read that reached its end leaves the feed's watermark. The
 *     log keeps only the outcome, so this is null in a logged delivery.
 */
public record Arrival(
    FileName name,
    Via via,
    String place,
    String content,
    Instant modified,
    Instant seen,
    String settings,
    boolean endsMidLine,
    boolean complete,
    Watermark.@Nullable Move watermark)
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

  /** Names the snapshot that it belongs to, with the other files of its date, archive or export. */
  public String snapshot() {
    return isInFolder() ? name.snapshot() : path();
  }

  /** Whether it has the same bytes, whatever snapshot it was logged with. */
  boolean hasContentOf(Arrival file) {
    return content.equals(file.content) || content.startsWith(file.content + "+");
  }

  /** As one of a snapshot's several files, which are all new if any of them is. */
  Arrival among(String digestOfAll) {
    return new Arrival(
        name,
        via,
        place,
        content + "+" + digestOfAll,
        modified,
        seen,
        settings,
        endsMidLine,
        complete,
        watermark);
  }

  public Arrival whole() {
    return new Arrival(
        name, via, place, content, modified, seen, settings, endsMidLine, true, watermark);
  }

  public Arrival inPart() {
    return new Arrival(
        name, via, place, content, modified, seen, settings, endsMidLine, false, watermark);
  }

  public boolean isFailed() {
    return settings.isEmpty();
  }

  public Arrival failed() {
    return new Arrival(name, via, place, content, modified, seen, "", endsMidLine, false, null);
  }

  /** As it was first seen, and as it has now been read again. */
  Arrival readAs(Arrival again) {
    return new Arrival(
        name,
        via,
        place,
        content,
        modified,
        seen,
        again.settings,
        endsMidLine,
        again.complete,
        null);
  }

  public Arrival endingMidLine() {
    return new Arrival(
        name, via, place, content, modified, seen, settings, true, complete, watermark);
  }

  /** With one more page of an API, which may not be the last. */
  public Arrival plus(String pageHash) {
    return new Arrival(
        name,
        via,
        place,
        Checksum.of(content + pageHash),
        modified,
        seen,
        settings,
        endsMidLine,
        false,
        null);
  }

  /**
   * After the last page. Its content differs from that of a read which broke off just before it
   * knew that, so the one is never skipped for the other.
   */
  Arrival ended(boolean isWhole, Watermark.@Nullable Move move) {
    return new Arrival(
        name,
        via,
        place,
        Checksum.of(content),
        modified,
        seen,
        settings,
        endsMidLine,
        isWhole,
        move);
  }
}
