package io.feedberg.source;

import java.util.List;

/** What a feed's source turned out to be. */
public interface Location {

  /** A file, an S3 object or standard input. */
  record OneFile(SourceFile file) implements Location {}

  /** The files under a folder or an S3 prefix, or those that match a glob, in no order. */
  record Folder(List<SourceFile> files) implements Location {}
}
