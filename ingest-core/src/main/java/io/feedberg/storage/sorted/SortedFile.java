package io.feedberg.storage.sorted;

import io.feedberg.storage.TableFolder;
import java.io.Serializable;
import org.apache.iceberg.exceptions.NotFoundException;

/** A file of fixed-width entries in order of a key, in Puffin blobs that each know their range. */
public record SortedFile(String location, long entries, long bytes) implements Serializable {
  /** The file is missing or damaged. */
  public static final class Unreadable extends NotFoundException {
    Unreadable(String location, Throwable cause) {
      super(cause, "Cannot read %s", location);
    }
  }

  /** Reads {@link #describe}'s text. */
  public static SortedFile parse(String folder, String description) {
    String[] parts = description.split(":", -1);
    return new SortedFile(folder + parts[0], Long.parseLong(parts[1]), Long.parseLong(parts[2]));
  }

  /** As {@code NAME:ENTRIES:BYTES}, without its folder. */
  public String describe() {
    return TableFolder.fileName(location) + ":" + entries + ":" + bytes;
  }
}
