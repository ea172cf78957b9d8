package io.feedberg.source.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.feedberg.config.FeedException;
import io.feedberg.source.Content;
import io.feedberg.source.Download;
import io.feedberg.source.FileNames;
import io.feedberg.source.ListedFile;
import io.feedberg.source.Location;
import io.feedberg.source.SourceFile;
import io.feedberg.source.http.Referrer;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.zip.ZipException;

/** Finds files on the local disk. */
public final class LocalFiles {
  private static final int EDGE_BYTES = 64;

  /** Markup, JSON, Parquet, ZIP, gzip, zstd and bzip2 do not parse when they are cut off. */
  private static final Pattern SHOWS_ITS_END =
      Pattern.compile("[\\s\\x00\\xbb-\\xff]*[<{\\[]|PAR1|PK\\x03|\\x1f\\x8b|\\x28\\xb5|BZh\\d");

  private static final Pattern LAST_LINE_BREAK = Pattern.compile("[\\r\\n]\\x00{0,3}\\z");

  private LocalFiles() {}

  public static Location locate(String source) {
    try {
      // A name such as "report [final].csv" is a file before it is a glob.
      if (Glob.isGlob(source) && !new File(source).exists()) {
        return matching(source);
      }
      Path path = Path.of(source);
      BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
      if (attributes.isDirectory()) {
        return new Location.Folder(list(Glob.everythingUnder(source)));
      }
      return new Location.OneFile(LocalFile.of(FileNames.lastPart(source), path, attributes));
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  public static SourceFile reopen(ListedFile file) {
    return new LocalFile(file.name(), Path.of(file.source()), file.modified(), file.stamp());
  }

  static FeedException unreadable(IOException e) {
    String cause = "cannot be read: " + e.getMessage();
    if (e instanceof NoSuchFileException) {
      cause = "no such file or folder: " + e.getMessage();
    } else if (e instanceof AccessDeniedException) {
      cause = "no permission to read " + e.getMessage();
    } else if (e instanceof ZipException || e instanceof EOFException) {
      cause = "the gzip data is damaged or cut off";
    }
    return new FeedException(cause, e);
  }

  private static Location matching(String source) throws IOException {
    List<SourceFile> files = list(Glob.parse(source));
    if (files.isEmpty()) {
      throw new FeedException("no file matches " + source);
    }
    return new Location.Folder(files);
  }

  private static List<SourceFile> list(Glob glob) throws IOException {
    Walk walk = new Walk(Path.of(glob.folder()).toAbsolutePath(), glob.selection());
    Files.walkFileTree(walk.root, Set.of(FileVisitOption.FOLLOW_LINKS), glob.depth(), walk);
    return walk.files;
  }

  private static final class Walk extends SimpleFileVisitor<Path> {
    private final Path root;
    private final Predicate<String> selection;
    private final List<SourceFile> files = new ArrayList<>();

    Walk(Path root, Predicate<String> selection) {
      this.root = root;
      this.selection = selection;
    }

    @Override
    public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
      return isIgnored(folder) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
      String name = root.relativize(file).toString().replace(File.separatorChar, '/');
      if (attributes.isRegularFile() && selection.test(name)) {
        files.add(LocalFile.of(name, file, attributes));
      }
      return FileVisitResult.CONTINUE;
    }

    /** An upload may be renamed while its folder is listed. */
    @Override
    public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
      boolean gone = e instanceof NoSuchFileException && !file.equals(root);
      if (gone || e instanceof FileSystemLoopException || isIgnored(file)) {
        return FileVisitResult.CONTINUE;
      }
      throw e;
    }

    private boolean isIgnored(Path path) {
      String name = String.valueOf(path.getFileName());
      return !path.equals(root) && (FileNames.isHidden(name) || name.equals("lost+found"));
    }
  }

  private record LocalFile(String name, Path path, Instant modified, String stamp)
      implements SourceFile {
    static LocalFile of(String name, Path path, BasicFileAttributes attributes) {
      Instant modified = attributes.lastModifiedTime().toInstant();
      String stamp = attributes.size() + "/" + modified.getEpochSecond() + "." + modified.getNano();
      return new LocalFile(name, path, modified, stamp);
    }

    @Override
    public String source() {
      return path.toString();
    }

    @Override
    public Path localPath() {
      return path;
    }

    @Override
    public boolean endsMidLine() {
      try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
        byte[] edges = new byte[(int) Math.min(EDGE_BYTES, file.length())];
        file.readFully(edges);
        boolean showsItsEnd = SHOWS_ITS_END.matcher(new String(edges, ISO_8859_1)).lookingAt();
        file.seek(file.length() - edges.length);
        file.readFully(edges);
        return !showsItsEnd && !LAST_LINE_BREAK.matcher(new String(edges, ISO_8859_1)).find();
      } catch (IOException e) {
        throw unreadable(e);
      }
    }

    @Override
    public boolean hasChanged() {
      try {
        BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
        return !of(name, path, now).stamp().equals(stamp());
      } catch (NoSuchFileException archivedSince) {
        return false;
      } catch (IOException e) {
        throw unreadable(e);
      }
    }

    @Override
    public Download read() {
      try {
        return Download.ofFile(name, Content.read(path), Referrer.LOCAL);
      } catch (IOException e) {
        throw unreadable(e);
      }
    }
  }
}
