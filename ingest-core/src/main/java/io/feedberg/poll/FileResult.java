package io.feedberg.poll;

import io.feedberg.conform.FieldCounts;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * How a {@link FileTask} ended.
 *
 * @param hash of the file's content, if it was opened
 */
record FileResult(@Nullable String hash, Outcome outcome) implements Serializable {
  sealed interface Outcome extends Serializable {}

  /** It was hashed or skipped, or was loaded again and so can show no drift. */
  record Done() implements Outcome {}

  record FirstLoaded(FieldCounts fields, boolean holdsPosts) implements Outcome {}

  record LeftForLater(String note) implements Outcome {}

  record Failed(Failures.Failure failure) implements Outcome {}
}
