package io.feedberg.source;

import java.io.Serializable;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a listing showed of a {@link SourceFile}, by which another machine can {@linkplain
 * Sources#reopen read it}.
 *
 * @param archive the ZIP file that it is a member of
 */
public record ListedFile(
    String name, String source, Instant modified, String stamp, @Nullable ListedFile archive)
    implements Serializable {

  public static ListedFile of(SourceFile file) {
    return new ListedFile(file.name(), file.source(), file.modified(), file.stamp(), null);
  }

  public ListedFile in(ListedFile zip) {
    return new ListedFile(name, source, modified, stamp, zip);
  }
}
