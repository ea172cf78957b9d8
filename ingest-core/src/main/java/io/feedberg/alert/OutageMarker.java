package io.feedberg.alert;

import io.feedberg.catalog.CatalogLoader;
import io.feedberg.config.CatalogSettings;
import io.feedberg.config.Checksum;
import io.feedberg.config.Webhook;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An empty local file that says that a webhook has been told of a run's failure, for when the
 * catalog cannot keep that. Without it, the webhook is only told again.
 */
record OutageMarker(Path file) {
  private static final Logger LOG = LoggerFactory.getLogger(OutageMarker.class);

  static OutageMarker of(CatalogSettings table, Webhook webhook, Map<String, String> environment) {
    String name = Checksum.of(CatalogLoader.of(table).address() + table.table() + webhook.id());
    return new OutageMarker(
        Path.of(
            environment.getOrDefault("TMPDIR", System.getProperty("java.io.tmpdir")),
            "feedberg-outage-" + name));
  }

  boolean isSet() {
    return Files.exists(file);
  }

  void set() {
    try {
      Files.createFile(file);
    } catch (IOException e) {
      LOG.debug("Cannot create {}", file, e);
    }
  }

  void clear() {
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      LOG.debug("Cannot delete {}", file, e);
    }
  }
}
