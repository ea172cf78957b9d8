package io.feedberg.catalog;

import io.feedberg.storage.LocalFileIO;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/**
 * Reads an embedded warehouse where it is now, whichever folder its metadata names. Every writer
 * makes file names unique, so a file is the one whose path within the warehouse ends its location.
 */
final class RelocatingFileIO extends LocalFileIO {
  private final String home;

  RelocatingFileIO(String home) {
    this.home = home;
  }

  @Override
  public InputFile newInputFile(String location) {
    Path named = path(location);
    return super.newInputFile(
        IntStream.range(0, named.getNameCount())
            .mapToObj(start -> Path.of(home).resolve(named.subpath(start, named.getNameCount())))
            .filter(Files::isRegularFile)
            .findFirst()
            .map(file -> "file://" + file)
            .orElse(location));
  }

  @Override
  public OutputFile newOutputFile(String location) {
    throw readOnly();
  }

  @Override
  public void deleteFile(String location) {
    throw readOnly();
  }

  private TableException readOnly() {
    return new TableException("the warehouse " + home + " is open for reading only");
  }
}
