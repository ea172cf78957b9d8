package io.feedberg.source;

import io.feedberg.config.Feed;
import io.feedberg.config.FeedException;
import io.feedberg.config.Secrets;
import io.feedberg.source.file.Glob;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;

/** Reads one feed's ZIP files as folders. One is open at a time, until this is closed. */
public final class Archives implements AutoCloseable {
  private final OpenArchive handle = new OpenArchive();

  public static boolean isZip(SourceFile file) {
    return file.name().toLowerCase(Locale.ROOT).endsWith(".zip");
  }

  /**
   * An archive's members, named {@code archive.zip/member.csv}. One that cannot be listed stands
   * for them, and fails when it is read.
   */
  public List<SourceFile> members(SourceFile archive, Feed feed) {
    try {
      return list(archive, feed);
    } catch (FeedException e) {
      return List.of(
          new Unlisted(archive.name(), archive.source(), archive.modified(), archive.stamp(), e));
    }
  }

  /**
   * The members of a download, if it is a ZIP file and no workbook. They can be read for as long as
   * the download is open, which stays the caller's to close.
   *
   * @param modified when the archive counts as written
   * @throws FeedException if it is damaged, is past a limit or has no member to load
   */
  public Optional<List<SourceFile>> members(
      Download download, Feed feed, Secrets secrets, Instant modified) {
    try (InputStream body = download.body().open()) {
      if (!Arrays.equals(body.readNBytes(4), new byte[] {'P', 'K', 3, 4})) {
        return Optional.empty();
      }
      SourceFile file =
          new Received(
              download.payload(secrets).fileName(), modified, download.body().file(), download);

      return handle.use(file, (zip, referrer) -> zip.isWorkbook())
          ? Optional.empty()
          : Optional.of(list(file, feed));
    } catch (IOException e) {
      throw new FeedException("cannot be read: " + e.getMessage(), e);
    }
  }

  private List<SourceFile> list(SourceFile archive, Feed feed) {
    String pattern = feed.layout().member();
    Predicate<String> selection = Glob.members(pattern == null ? "**" : pattern);
    List<SourceFile> members =
        handle.use(
            archive,
            (zip, referrer) ->
                zip.names().stream()
                    .filter(selection)
                    .<SourceFile>map(name -> new Member(archive, name, zip.stamp(name), handle))
                    .toList());
    if (members.isEmpty()) {
      throw new FeedException(
          "the ZIP file has no member "
              + (pattern == null ? "to load" : "that matches `member: " + pattern + "`"));
    }
    return members;
  }

  @Override
  public void close() {
    handle.close();
  }

  /** Its own time is its packer's local one, or none, so it counts as written with its archive. */
  private record Member(SourceFile archive, String path, String stamp, OpenArchive handle)
      implements SourceFile {
    @Override
    public String name() {
      return archive.name() + "/" + path;
    }

    @Override
    public String source() {
      return archive.source() + "/" + path;
    }

    @Override
    public Instant modified() {
      return archive.modified();
    }

    @Override
    public boolean hasChanged() {
      return archive.hasChanged();
    }

    @Override
    public Download read() {
      return handle.use(
          archive,
          (zip, referrer) ->
              Download.ofFile(
                  name(),
                  zip.read(path),
                  archive instanceof Received received
                      ? received.download().referrer()
                      : referrer));
    }
  }

  private record Unlisted(
      String name, String source, Instant modified, String stamp, FeedException failure)
      implements SourceFile {
    @Override
    public Download read() {
      throw failure;
    }
  }

  private record Received(String name, Instant modified, Path localPath, Download download)
      implements SourceFile {
    @Override
    public String source() {
      return name;
    }

    @Override
    public String stamp() {
      return download.hash();
    }

    @Override
    public Download read() {
      return download;
    }
  }
}
