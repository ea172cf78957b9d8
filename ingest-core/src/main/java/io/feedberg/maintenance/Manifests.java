package io.feedberg.maintenance;

import io.feedberg.storage.ManifestThreads;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.RewriteManifests;
import org.apache.iceberg.Table;

/** Joins small manifests, by range of days, so that a scan for one day still reads few of them. */
record Manifests(Set<String> small) {
  private static final int SMALL_FILES = 64;
  private static final int DAYS_PER_MANIFEST = 128;

  /** With too few to be worth a snapshot, it plans nothing. */
  static Manifests plan(Table table, int least) {
    List<ManifestFile> all =
        table.currentSnapshot() == null
            ? List.of()
            : table.currentSnapshot().dataManifests(table.io());
    Set<String> small =
        all.stream()
            .filter(manifest -> liveFiles(manifest) < SMALL_FILES)
            .map(ManifestFile::path)
            .collect(Collectors.toSet());
    return new Manifests(small.size() < least ? Set.of() : small);
  }

  private static int liveFiles(ManifestFile manifest) {
    return Objects.requireNonNullElse(manifest.addedFilesCount(), 0)
        + Objects.requireNonNullElse(manifest.existingFilesCount(), 0);
  }

  void apply(Table table, Map<String, String> summary) {
    if (small.isEmpty()) {
      return;
    }
    long files =
        table.currentSnapshot().dataManifests(table.io()).stream()
            .filter(manifest -> small.contains(manifest.path()))
            .mapToLong(Manifests::liveFiles)
            .sum();
    RewriteManifests rewrite =
        table.rewriteManifests().rewriteIf(manifest -> small.contains(manifest.path()));
    // A few files share one manifest whatever their days, or sparse years would never be joined.
    rewrite.clusterBy(file -> files > 8 * SMALL_FILES ? range(file) : 0);
    summary.forEach(rewrite::set);
    ManifestThreads.commit(table, rewrite);
  }

  static int range(DataFile file) {
    return file.partition().size() > 0
            && file.partition().get(0, Object.class) instanceof Integer day
        ? Math.floorDiv(day, DAYS_PER_MANIFEST)
        : 0;
  }
}
