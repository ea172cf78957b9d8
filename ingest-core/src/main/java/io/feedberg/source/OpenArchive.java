package io.feedberg.source;

import io.feedberg.config.FeedException;
import io.feedberg.source.http.Referrer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the ZIP file that was used last open, so that its members share one listing and one
 * download.
 */
final class OpenArchive {
  interface Use<T> {
    T apply(ZipArchive zip, Referrer referrer) throws IOException;
  }

  private @Nullable SourceFile file;
  private @Nullable Download download;
  private @Nullable ZipArchive zip;

  synchronized <T> T use(SourceFile archive, Use<T> use) {
    try {
      if (zip == null || !archive.equals(file)) {
        close();
        zip = ZipArchive.open(pathOf(archive));
        file = archive;
      }
      return use.apply(zip, download == null ? Referrer.LOCAL : download.referrer());
    } catch (IOException e) {
      throw new FeedException("the ZIP file cannot be read: " + e.getMessage(), e);
    }
  }

  private Path pathOf(SourceFile archive) throws IOException {
    Path local = archive.localPath();
    if (local != null) {
      return local;
    }
    download = archive.read();
    return download.body().file();
  }

  synchronized void close() {
    ZipArchive open = zip;
    Download read = download;
    zip = null;
    download = null;
    try (read) {
      if (open != null) {
        open.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
