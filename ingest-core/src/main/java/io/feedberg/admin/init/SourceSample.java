package io.feedberg.admin.init;

import io.feedberg.config.Feed;
import io.feedberg.config.FeedException;
import io.feedberg.config.Secrets;
import io.feedberg.parse.Document;
import io.feedberg.parse.Documents;
import io.feedberg.source.Archives;
import io.feedberg.source.Download;
import io.feedberg.source.Location;
import io.feedberg.source.SourceFile;
import io.feedberg.source.Sources;
import io.feedberg.source.http.Address;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The documents of a source that a proposal rests on: a file, a first page, or a folder's files.
 */
final class SourceSample implements AutoCloseable {
  /** Of a larger folder, the first and the last by name. */
  private static final int FILES = 20;

  private final Sources sources;
  private final Archives archives = new Archives();
  private final Secrets secrets;
  private final List<Download> downloads = new ArrayList<>();
  private int found = 1;

  /** A ZIP file from a URL, which its members are read from. */
  private @Nullable Download response;

  SourceSample(Sources sources, Secrets secrets) {
    this.sources = sources;
    this.secrets = secrets;
  }

  void fetch(Feed feed) {
    Location location = sources.locate(feed);
    List<SourceFile> files =
        location instanceof Location.Folder folder
            ? folder.files()
            : location instanceof Location.OneFile one ? List.of(one.file()) : List.of();
    if (location instanceof Address address) {
      response = sources.web().fetch(feed, address);
      files = archives.members(response, feed, secrets, Instant.EPOCH).orElse(List.of());
      if (files.isEmpty()) {
        downloads.add(response);
        response = null;
        return;
      }
    }
    List<SourceFile> all =
        files.stream()
            .flatMap(
                file ->
                    Archives.isZip(file) && response == null
                        ? archives.members(file, feed).stream()
                        : Stream.of(file))
            .sorted(Comparator.comparing(SourceFile::name))
            .toList();
    found = all.size();
    if (found == 0) {
      throw new FeedException("it has no file to read");
    }
    IntStream.range(0, found)
        .filter(i -> i < FILES / 2 || i >= found - FILES / 2)
        .forEach(i -> downloads.add(all.get(i).read()));
  }

  Download first() {
    return downloads.get(0);
  }

  Document open(Download download, Feed feed) {
    return Documents.parse(download.payload(secrets), feed);
  }

  boolean hasFolderFields() {
    return downloads.stream()
        .anyMatch(download -> !download.payload(secrets).folderFields().isEmpty());
  }

  void forEach(Feed feed, Consumer<Document.Records> action) {
    for (Download download : downloads) {
      try {
        if (!(open(download, feed) instanceof Document.Records records)) {
          throw new FeedException("it holds no records, as the first file does");
        }
        action.accept(records);
      } catch (FeedException e) {
        throw found == 1
            ? e
            : new FeedException(download.payload(secrets).fileName() + ": " + e.getMessage(), e);
      }
    }
  }

  /** Such as {@code 20 of 31 files}. */
  String describe() {
    if (first().address() != null) {
      return "the first response";
    }
    return found == 1
        ? "1 file"
        : (downloads.size() < found ? downloads.size() + " of " : "") + found + " files";
  }

  @Override
  public void close() {
    downloads.forEach(Download::close);
    archives.close();
    if (response != null) {
      response.close();
    }
  }
}
