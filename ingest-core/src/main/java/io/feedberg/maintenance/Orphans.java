package io.feedberg.maintenance;

import io.feedberg.merge.index.KeyIndex;
import io.feedberg.state.DeliveryLog;
import io.feedberg.storage.Parallel;
import io.feedberg.storage.TableFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.ReachableFileUtil;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileInfo;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the files that crashed runs left in a table's folders. */
final class Orphans {
  private static final Logger LOG = LoggerFactory.getLogger(Orphans.class);

  /** No run takes this long between writing a file and committing it. */
  static final Duration LEAST_AGE = Duration.ofDays(3);

  private static final Map<String, String> KINDS =
      Map.of("data", ".parquet", "index", ".puffin", DeliveryLog.FOLDER, "", "metadata", "");

  /** An ending that no file has, for a folder that is listed only to see whose it is. */
  private static final String NO_FILE = "/";

  private Orphans() {}

  /**
   * Files go by their name alone. Every writer makes names unique, and the same folder may be
   * spelled in several ways, such as {@code s3} and {@code s3a}.
   */
  static List<String> find(Table table, Instant now) {
    return find(table, now, KINDS, Orphans::usedNames);
  }

  /** The versions of the delivery log that only expired snapshots needed. */
  static List<String> inDeliveryLog(Table table, Instant now) {
    return DeliveryLog.exists(table)
        ? find(
            table, now, Map.of(DeliveryLog.FOLDER, "", "metadata", NO_FILE), DeliveryLog::usedFiles)
        : List.of();
  }

  private static List<String> find(
      Table table, Instant now, Map<String, String> kinds, Function<Table, Set<String>> usedNames) {
    TableFolder folder = new TableFolder(table);
    List<FileInfo> all = new ArrayList<>();
    List<String> old = new ArrayList<>();
    kinds.forEach(
        (subfolder, extension) -> {
          for (FileInfo file : folder.list(subfolder)) {
            all.add(file);
            if (file.location().endsWith(extension)
                && file.createdAtMillis() < now.minus(LEAST_AGE).toEpochMilli()) {
              old.add(file.location());
            }
          }
        });
    if (old.isEmpty()) {
      return old;
    }
    table.refresh();
    if (folder.isShared(all)) {
      LOG.warn(
          "No orphan file is removed from {}, since another table has metadata there",
          table.location());
      return List.of();
    }
    Set<String> used = usedNames.apply(table);
    return old.stream().filter(location -> !used.contains(TableFolder.fileName(location))).toList();
  }

  private static Set<String> usedNames(Table table) {
    return Stream.of(
            ReachableFileUtil.metadataFileLocations(table, false),
            ReachableFileUtil.statisticsFilesLocations(table),
            List.of(ReachableFileUtil.versionHintLocation(table)),
            KeyIndex.locations(table),
            DeliveryLog.usedFiles(table),
            snapshotFiles(table))
        .flatMap(Collection::stream)
        .map(TableFolder::fileName)
        .collect(Collectors.toSet());
  }

  /** The manifest lists, manifests, data files and delete files of all snapshots. */
  static Set<String> snapshotFiles(Table table) {
    Set<String> used = ConcurrentHashMap.newKeySet();
    used.addAll(ReachableFileUtil.manifestListLocations(table));
    List<ManifestFile> manifests = new ArrayList<>();
    for (Snapshot snapshot : table.snapshots()) {
      snapshot.allManifests(table.io()).stream()
          .filter(manifest -> used.add(manifest.path()))
          .forEach(manifests::add);
    }
    Parallel.forEach(
        manifests,
        manifest -> {
          try (ManifestReader<? extends ContentFile<?>> files =
              manifest.content() == ManifestContent.DATA
                  ? ManifestFiles.read(manifest, table.io(), table.specs())
                  : ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs())) {
            files.forEach(file -> used.add(file.location()));
          } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + manifest.path(), e);
          }
        });
    return used;
  }
}
