package io.feedberg.poll;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.config.Feed;
import io.feedberg.state.ReadOptions;
import io.feedberg.state.StoredState;
import io.feedberg.testing.S3Server;
import io.feedberg.testing.Site;
import io.feedberg.testing.Site.Reply;
import io.feedberg.testing.Zips;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchivesTest {
  private static final byte[] ZIP =
      Zips.zip("2026-03-02.csv", "id\nb\n", "2026-03-01.csv", "id\na\n");

  private final Polling polling = new Polling();
  @TempDir Path folder;

  @Test
  void zipFromAUrlIsAFolderWhoseKnownMembersAreSkipped() {
    try (Site site = new Site()) {
      Feed feed =
          Feed.from(site.serve("/export", Reply.ok(ZIP).with("ETag", "\"1\"")))
              .name("feed")
              .settle(Duration.ofHours(1))
              .build();
      polling.poll(feed);
      assertThat(polling.documents)
          .containsExactly("export/2026-03-01.csv", "export/2026-03-02.csv");

      site.serve(
          "/export", Reply.ok(Zips.zip("2026-03-02.csv", "id\nb\n", "2026-03-03.csv", "id\nc\n")));
      polling.poll(feed);
      assertThat(site.lastRequest().header("If-None-Match")).isEqualTo("\"1\"");
      assertThat(polling.ids).containsExactly("c");
    }
  }

  @Test
  void zipFromStandardInputIsAFolder() {
    PollSettings settings = new PollSettings(ReadOptions.DEFAULT, null, Map.of(), Map.of());
    try (Poller poller = new Poller(settings, Clock.systemUTC(), new ByteArrayInputStream(ZIP))) {
      poller.poll(List.of(Polling.named("-")), new StoredState.Copy(Map.of(), Map.of()), polling);
    }
    assertThat(polling.ids).containsExactly("a", "b");
  }

  @Test
  void badMemberFailsOnEveryRun() throws IOException {
    byte[] zip = Zips.zip("a.csv", "id\na\n", "b.json", "[{");
    try (Site site = new Site()) {
      for (String source :
          List.of(
              Files.write(folder.resolve("a.zip"), zip).toString(),
              site.serve("/b.zip", Reply.ok(zip)))) {
        assertThat(polling.poll(source).error()).contains(".zip/b.json");
        assertThat(polling.poll(source).error()).contains(".zip/b.json");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"drops/", "drops/a.zip"})
  void zipInAnObjectStoreIsDownloadedOnlyWhenItHasChanged(String key) {
    try (S3Server s3 = S3Server.start()) {
      polling.storage.putAll(s3.properties());
      s3.put("drops/a.zip", ZIP);
      polling.poll(s3.location(key));
      assertThat(polling.ids).containsExactly("a", "b");

      assertThat(polling.poll(s3.location(key)).status()).isEqualTo(PollResult.Status.NOT_MODIFIED);
      assertThat(s3.requests())
          .filteredOn(request -> request.matches("GET [^?]*a\\.zip.*"))
          .hasSize(1);

      s3.put("drops/a.zip", Zips.zip("2026-03-03.csv", "id\nc\n"));
      polling.poll(s3.location(key));
      assertThat(polling.ids).containsExactly("c");
    }
  }

  @Test
  void partitionFoldersInAnObjectStoreAreFields() {
    try (S3Server s3 = S3Server.start()) {
      polling.storage.putAll(s3.properties());
      s3.put("drops/region=north/part-0.csv", "sku,n\nA,1\n".getBytes(UTF_8));
      s3.put("drops/region=south/part-0.csv", "sku,n\nA,1\n".getBytes(UTF_8));

      polling.poll(Feed.from(s3.location("drops/")).name("feed").key(List.of("region")).build());

      assertThat(polling.ids).containsExactly("north", "south");
    }
  }
}
