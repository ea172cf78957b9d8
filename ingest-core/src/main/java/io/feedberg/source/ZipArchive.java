package io.feedberg.source;

import io.feedberg.config.FeedException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;

/** An open ZIP file that is within the limits. A member's name is never used as a path on disk. */
public final class ZipArchive implements AutoCloseable {
  /** Stored, deflate, Deflate64 and bzip2. The others need libraries that are not here. */
  private static final Set<Integer> METHODS = Set.of(0, 8, 9, 12);

  private final ZipFile zip;
  private final Map<String, ZipArchiveEntry> entries = new LinkedHashMap<>();

  private ZipArchive(ZipFile zip) {
    this.zip = zip;
  }

  /**
   * Reads the list of members.
   *
   * @throws FeedException if the file is damaged or past a limit
   */
  public static ZipArchive open(Path file) throws IOException {
    RationedChannel channel = new RationedChannel(Files.newByteChannel(file));
    try {
      ZipArchive archive =
          new ZipArchive(
              ZipFile.builder()
                  .setSeekableByteChannel(channel)
                  .setIgnoreLocalFileHeader(true)
                  .get());
      channel.lift();
      archive.list(channel.size());
      return archive;
    } catch (IOException | RuntimeException e) {
      channel.close();
      throw e instanceof FeedException refusal
          ? refusal
          : new FeedException("the ZIP file is damaged or cut off", e);
    }
  }

  /** Members may overlap, so it is their sum that must be in proportion to the file. */
  private void list(long fileSize) {
    long size = 0;
    for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
      size = Math.addExact(size, entry.getSize());
      String name =
          Arrays.stream(entry.getName().split("[/\\\\]"))
              .filter(part -> !part.matches("\\.{0,2}"))
              .collect(Collectors.joining("/"))
              .replaceAll("\\p{Cc}", "?");
      if (!entry.isDirectory() && !entry.isUnixSymlink() && entries.put(name, entry) != null) {
        throw new FeedException("the ZIP file has two members named " + name);
      }
    }
    Content.checkRatio(size, fileSize);
  }

  /** The members' paths, without any leading slash or {@code ..}. */
  public List<String> names() {
    return List.copyOf(entries.keySet());
  }

  public boolean isWorkbook() {
    return entries.containsKey("[Content_Types].xml")
        && entries.keySet().stream()
            .anyMatch(name -> name.startsWith("xl/") && name.endsWith("workbook.xml"));
  }

  String stamp(String name) {
    return entry(name).getSize() + "/" + Long.toHexString(entry(name).getCrc());
  }

  Content read(String name) throws IOException {
    try (InputStream member = open(name)) {
      return Content.readMember(member, entry(name).getCompressedSize());
    }
  }

  /** Reading fails once the member is longer than its entry says, or ends with another checksum. */
  public InputStream open(String name) throws IOException {
    ZipArchiveEntry entry = entry(name);
    if (!zip.canReadEntryData(entry) || !METHODS.contains(entry.getMethod())) {
      throw new FeedException(
          "the ZIP file has a password, or is compressed with other than deflate or bzip2");
    }
    return new CheckedInputStream(zip.getInputStream(entry), new CRC32()) {
      private long left = entry.getSize();

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        int count = super.read(bytes, offset, length);
        left -= Math.max(count, 0);
        if (left < 0 || (count < 0 && getChecksum().getValue() != entry.getCrc())) {
          throw new IOException(name + " does not match its size or checksum");
        }
        return count;
      }
    };
  }

  private ZipArchiveEntry entry(String name) {
    ZipArchiveEntry entry = entries.get(name);
    if (entry == null) {
      throw new FeedException("the ZIP file has changed since it was listed");
    }
    return entry;
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }
}
