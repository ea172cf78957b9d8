package io.feedberg.poll;

import io.feedberg.source.ListedFile;
import io.feedberg.state.Arrival;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Work on one file of a folder, which depends on no other file's. */
sealed interface FileTask extends Serializable {
  ListedFile file();

  record Hash(ListedFile file) implements FileTask {}

  /**
   * Loads the file, unless the delivery log has it.
   *
   * @param hash of its content, where that is known
   * @param part how it is logged, if it is one of a snapshot's several files
   */
  record Load(ListedFile file, @Nullable String hash, @Nullable Arrival part) implements FileTask {}
}
