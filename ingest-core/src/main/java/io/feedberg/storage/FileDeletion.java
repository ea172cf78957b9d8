package io.feedberg.storage;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.io.FileIO;
import org.slf4j.LoggerFactory;

/**
 * What became of files that were to be deleted. A FileIO's word is not enough: with {@code
 * s3.delete-enabled=false} it skips a delete in silence, and on Azure it only logs a refusal.
 *
 * @param gone the files that the store no longer has
 * @param kept the files that it still has, or would not say anything about
 */
public record FileDeletion(List<String> gone, List<String> kept) {

  /** Deletes the files, and then looks for each. No failure of the store is thrown. */
  public static FileDeletion delete(FileIO io, Collection<String> locations) {
    if (!locations.isEmpty()) {
      CatalogUtil.deleteFiles(io, locations, "unused");
    }
    Set<String> gone = ConcurrentHashMap.newKeySet();
    Parallel.forEach(
        locations,
        location -> {
          if (isGone(io, location)) {
            gone.add(location);
          }
        });
    return new FileDeletion(
        locations.stream().filter(gone::contains).toList(),
        locations.stream().filter(location -> !gone.contains(location)).toList());
  }

  private static boolean isGone(FileIO io, String location) {
    try {
      return !io.newInputFile(location).exists();
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(FileDeletion.class).debug("Cannot look for {}", location, e);
      return false;
    }
  }
}
