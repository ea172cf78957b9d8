package io.feedberg.poll;

/** A file may still be being written, so it is left for a later run. That is no failure. */
final class UnfinishedFile extends RuntimeException {
  UnfinishedFile(String reason) {
    super(reason, null, false, false);
  }

  String note(String file) {
    return file + " is left for a later run: " + getMessage();
  }
}
