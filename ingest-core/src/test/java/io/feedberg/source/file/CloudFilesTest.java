package io.feedberg.source.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.feedberg.config.CatalogSettings;
import io.feedberg.config.Feed;
import io.feedberg.config.FeedException;
import io.feedberg.config.Secrets;
import io.feedberg.source.Download;
import io.feedberg.source.ListedFile;
import io.feedberg.source.Location;
import io.feedberg.source.SourceFile;
import io.feedberg.source.Sources;
import io.feedberg.testing.GcsServer;
import io.feedberg.testing.S3Server;
import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class CloudFilesTest {
  @AutoClose private final GcsServer gcs = new GcsServer();
  @AutoClose private Sources sources;

  private void connect(Map<String, String> properties) {
    var settings = new CatalogSettings(null, null, properties, CatalogSettings.DEFAULT_TABLE);
    sources =
        new Sources(
            Map.of(),
            settings.storageProperties(),
            InputStream.nullInputStream(),
            Clock.systemUTC(),
            Runnable::run);
  }

  @Test
  void objectOnGcsIsFoundByNamePrefixAndGlobAndSeenToChange() throws IOException {
    connect(gcs.properties());
    assertObjectIsFoundAndSeenToChange(gcs::put, gcs.location(""));
  }

  @Test
  void objectOnS3IsFoundByNamePrefixAndGlobAndSeenToChange() throws IOException {
    try (S3Server s3 = S3Server.start()) {
      connect(s3.properties());
      assertObjectIsFoundAndSeenToChange(s3::put, s3.location(""));
    }
  }

  /** The new content has the same size, and is most likely written in the same second. */
  private void assertObjectIsFoundAndSeenToChange(BiConsumer<String, byte[]> put, String bucket)
      throws IOException {
    put.accept("drops-old/stock.csv", "id,price\n2,20\n".getBytes(UTF_8));
    for (String source : List.of("drops", "drops/*.csv", "drops/stock #1.csv")) {
      put.accept("drops/stock #1.csv", "id,price\n1,10\n".getBytes(UTF_8));
      String stamp = only(bucket + source).stamp();
      assertThat(only(bucket + source).stamp()).isEqualTo(stamp);

      put.accept("drops/stock #1.csv", "id,price\n1,11\n".getBytes(UTF_8));
      SourceFile file = only(bucket + source);

      assertThat(file.stamp()).isNotEqualTo(stamp);
      assertThat(file.name()).isEqualTo("stock #1.csv");
      for (SourceFile handle : List.of(file, sources.reopen(ListedFile.of(file)))) {
        try (Download download = handle.read()) {
          assertThat(download.payload(Secrets.NONE).body().open()).hasContent("id,price\n1,11\n");
        }
      }
    }
  }

  private SourceFile only(String source) {
    Location location = sources.locate(Feed.from(source).build());
    if (location instanceof Location.Folder folder) {
      assertThat(folder.files()).hasSize(1);
      return folder.files().get(0);
    }
    return ((Location.OneFile) location).file();
  }

  @Test
  void storeThatRefusesIsNamedWithItsReason() {
    Map<String, String> properties = new HashMap<>(gcs.properties());
    properties.put("gcs.oauth2.token", "a-stale-token");
    connect(properties);

    assertThatThrownBy(() -> only(gcs.location("drops/")))
        .isInstanceOf(FeedException.class)
        .hasMessageContainingAll("Google Cloud Storage", "does not have permission")
        .hasMessageNotContaining("a-stale-token");
  }
}
