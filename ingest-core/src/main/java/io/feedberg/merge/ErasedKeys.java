package io.feedberg.merge;

import io.feedberg.config.Checksum;
import io.feedberg.storage.StrictTransaction;
import java.io.Serializable;
import java.util.Collection;
import java.util.HexFormat;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Table;

/**
 * Hashes of the rows that were erased from a feed, so that no source brings them back. They are in
 * a property, which no rollback undoes.
 */
public record ErasedKeys(Set<Long> hashes) implements Serializable {
  public static ErasedKeys of(Table entries, String feed) {
    String stored = entries.properties().get(property(feed));
    return new ErasedKeys(
        stored == null
            ? Set.of()
            : Stream.of(stored.split(" ", -1))
                .map(HexFormat::fromHexDigitsToLong)
                .collect(Collectors.toSet()));
  }

  /**
   * Takes the ids, and the rows among them that are stored. A post is also known without its guid.
   */
  public static ErasedKeys of(Collection<String> ids, Collection<RowIdentity> rows) {
    return new ErasedKeys(
        Stream.concat(
                ids.stream().map(ErasedKeys::hash),
                rows.stream().filter(RowIdentity::isRecognisable).map(RowIdentity::look))
            .collect(Collectors.toSet()));
  }

  public void addTo(StrictTransaction entries, String feed) {
    if (!hashes.isEmpty()) {
      entries.setProperty(
          property(feed),
          Stream.concat(hashes.stream(), of(entries.table(), feed).hashes.stream())
              .map(HexFormat.of()::toHexDigits)
              .distinct()
              .sorted()
              .collect(Collectors.joining(" ")));
    }
  }

  public boolean has(String id) {
    return !hashes.isEmpty() && hashes.contains(hash(id));
  }

  boolean has(Version version) {
    return has(version.identity().id())
        || (!hashes.isEmpty()
            && !version.document().isKeyed()
            && hashes.contains(version.identity().look()));
  }

  private static long hash(String id) {
    return Digest.of(id).high();
  }

  private static String property(String feed) {
    return "feedberg.erased." + Checksum.of(feed);
  }
}
