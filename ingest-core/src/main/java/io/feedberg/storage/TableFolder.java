package io.feedberg.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;
import org.apache.iceberg.ReachableFileUtil;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.SupportsPrefixOperations;

/**
 * The folder that a table's files are in. Another table may share it: a renamed one keeps its
 * folder, and many catalogs give the same one to a new table of the old name.
 */
public record TableFolder(Table table) {
  private static final Pattern TABLE_UUID = Pattern.compile("\"table-uuid\"\\s*:\\s*\"([^\"]+)\"");
  private static final Pattern MANAGED = Pattern.compile("s3://[^/]+--table-s3(/.*)?");

  /** The last part of a location. Every writer makes it unique. */
  public static String fileName(String location) {
    return location.substring(location.lastIndexOf('/') + 1);
  }

  /**
   * Whether it is in a bucket of S3 Tables. That store expires snapshots and removes unused files
   * itself, and lets no client list or delete.
   */
  public boolean isManaged() {
    return MANAGED.matcher(table.location()).matches();
  }

  /** The files under a subfolder; none where the table's FileIO cannot list. */
  public List<FileInfo> list(String subfolder) {
    List<FileInfo> files = new ArrayList<>();
    if (table.io() instanceof SupportsPrefixOperations io) {
      io.listPrefix(table.location() + "/" + subfolder + "/").forEach(files::add);
    }
    return files;
  }

  /** Whether one of these files is the metadata of another table. */
  public boolean isShared(List<FileInfo> files) {
    Set<String> own =
        ReachableFileUtil.metadataFileLocations(table, false).stream()
            .map(TableFolder::fileName)
            .collect(Collectors.toSet());
    return files.stream()
        .map(FileInfo::location)
        .filter(location -> location.contains(".metadata.json"))
        .filter(location -> !own.contains(fileName(location)))
        .anyMatch(this::describesAnotherTable);
  }

  /** A crash may have left half a file, so it is searched and not parsed. */
  private boolean describesAnotherTable(String location) {
    boolean isGzipped = fileName(location).contains(".gz");
    try (InputStream file = table.io().newInputFile(location).newStream();
        InputStream json = isGzipped ? new GZIPInputStream(file) : file) {
      Matcher uuid = TABLE_UUID.matcher(new String(json.readAllBytes(), UTF_8));
      return uuid.find() && !uuid.group(1).equalsIgnoreCase(table.uuid().toString());
    } catch (NotFoundException deletedSinceListing) {
      return false;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + location, e);
    }
  }
}
