package io.feedberg.poll;

import static io.feedberg.poll.PollResult.Status.FAILED;
import static io.feedberg.poll.PollResult.Status.NOT_MODIFIED;
import static io.feedberg.poll.PollResult.Status.OK;
import static io.feedberg.poll.Polling.link;
import static io.feedberg.poll.Polling.rss;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.config.Feed;
import io.feedberg.drift.Drift;
import io.feedberg.state.FeedState;
import io.feedberg.testing.S3Server;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FilesTest {
  @TempDir private Path folder;
  private final Polling polling = new Polling();
  private long seconds;

  @Test
  void filesApplyByTheDatesInTheirNames() throws IOException {
    drop("a-2026-01-10.csv", "b_20260102T0900.csv", "c_20260102T0830.csv");

    pollFolder();

    assertThat(polling.documents)
        .containsExactly("c_20260102T0830.csv", "b_20260102T0900.csv", "a-2026-01-10.csv");
  }

  @Test
  void undatedMainFileGoesFirstAndStraysAreSkipped() throws IOException {
    drop(
        "z-2026-01-10.csv",
        "main.csv",
        ".hidden.csv",
        "x.csv.tmp",
        "y.part",
        "README.md",
        ".git/a.csv");

    pollFolder();

    assertThat(polling.documents).containsExactly("main.csv", "z-2026-01-10.csv");
  }

  @Test
  void loadedFileIsNotLoadedAgainAsItsOwnBackup() throws IOException {
    drop("main.csv");
    FeedState loaded = pollFolder().state();
    assertThat(pollFolder().state()).isEqualTo(loaded);
    Files.move(folder.resolve("main.csv"), folder.resolve("main.bak.csv"));
    assertThat(pollFolder().status()).isEqualTo(NOT_MODIFIED);
    drop("delta.csv");

    pollFolder();

    assertThat(polling.documents).containsExactly("delta.csv");
  }

  @Test
  void badFileIsNamedAndOnceMendedIsReadAlone() throws IOException {
    drop("2026-01-01.csv", "2026-01-03.csv");
    write("2026-01-02.csv", "no,key\n1,2\n");
    PollResult polled = pollFolder();
    assertThat(polled.status()).isEqualTo(FAILED);
    assertThat(polled.error()).contains("2026-01-02.csv");
    assertThat(polling.documents).containsExactly("2026-01-01.csv", "2026-01-03.csv");
    drop("2026-01-02.csv");

    assertThat(pollFolder().status()).isEqualTo(OK);
    assertThat(polling.documents).containsExactly("2026-01-02.csv");
  }

  @Test
  void driftIsObservedFromFileToFile() throws IOException {
    write("1.csv", "id,a\n1,x\n");
    write("2.csv", "id,a,b\n1,x,y\n");

    assertThat(pollFolder().drift()).extracting(Drift::field).containsExactly("b");
  }

  @Test
  void globSelectsFilesAndSaysWhenThereAreNone() throws IOException {
    drop("a.csv", "sub/b.csv", "c.tsv");

    polling.poll(folder + "/**/*.csv");

    assertThat(polling.documents).containsExactly("a.csv", "sub/b.csv");
    assertThat(polling.poll(folder + "/*.json").error()).contains("no file matches");
    assertThat(polling.poll(folder + "/gone.csv").error()).contains("no such file");
  }

  @Test
  void singleFileRemembersOnlyItsLastContent() throws IOException {
    String file = write("now [1].csv", "id\n1\n");
    polling.poll(file);
    assertThat(polling.poll(file).status()).isEqualTo(NOT_MODIFIED);
    polling.poll(write("now [1].csv", "id\n2\n"));

    assertThat(polling.poll(write("now [1].csv", "id\n1\n")).status()).isEqualTo(OK);
  }

  @Test
  void gzippedFileLoadsUnlessItIsCutOff() throws IOException {
    Path file = folder.resolve("main.csv.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write("id\n1\n".getBytes(UTF_8));
    }
    polling.poll(file.toString());
    assertThat(polling.ids).containsExactly("1");
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 16));

    assertThat(polling.poll(file.toString()).error()).contains("main.csv.gz", "cut off");
  }

  @Test
  void namelessFolderIsOneFeedForEachFileAndNoTwoShareAName() throws IOException {
    String self = link("self", "https://blog.test/feed");
    write("b.xml", rss(self, 2));
    write("a.xml", rss(self, 1));
    write("sub/b.xml", rss(3));
    write("LICENSE", "Free");
    write("logo.png", "picture");
    drop("stock.csv");

    Map<String, PollResult> polled = polling.pollAll(List.of(Feed.from(folder.toString()).build()));

    assertThat(polled)
        .containsOnlyKeys("blog.test/feed", "b.xml", folder + "/sub/b.xml", "stock.csv");
    assertThat(polled.get("stock.csv").error()).contains("--name");
    assertThat(polling.ids).containsExactlyInAnyOrder("p1", "p2", "p3");
  }

  @Test
  void standardInputIsNamedByItsSelfLink() {
    InputStream original = System.in;
    System.setIn(
        new ByteArrayInputStream(rss(link("self", "https://blog.test/feed"), 1).getBytes(UTF_8)));
    try {
      assertThat(polling.pollAll(List.of(Feed.from("-").build())))
          .containsOnlyKeys("blog.test/feed");
    } finally {
      System.setIn(original);
    }
    assertThat(polling.ids).containsExactly("p1");
  }

  @Test
  void copyIsSkippedWithOneNote() throws IOException {
    write("1.csv", "id,a\n1,on\n");
    pollFolder();
    write("old/1.csv", "id,a\n1,on\n");

    assertThat(pollFolder().notes()).singleElement().asString().startsWith("old/1.csv is a copy");
    assertThat(polling.documents).isEmpty();
    assertThat(pollFolder().notes()).isEmpty();
  }

  @Test
  void deltaFollowsAMainFileOfTheSameAge() throws IOException {
    drop("delta.csv", "main.csv", "Thumbs.db");
    Files.setLastModifiedTime(
        folder.resolve("delta.csv"), Files.getLastModifiedTime(folder.resolve("main.csv")));

    assertThat(pollFolder().status()).isEqualTo(OK);
    assertThat(polling.documents).containsExactly("main.csv", "delta.csv");
  }

  @Test
  void dateInANameMayEndWithItsHour() throws IOException {
    drop("a_2026010214.csv", "b_2026-01-02T09.csv", "c_20260101_15.csv");

    pollFolder();

    assertThat(polling.documents)
        .containsExactly("c_20260101_15.csv", "b_2026-01-02T09.csv", "a_2026010214.csv");
  }

  @Test
  void s3ObjectsPrefixesAndGlobsLoadAndAreNotDownloadedTwice() {
    try (S3Server s3 = S3Server.start()) {
      polling.storage.putAll(s3.properties());
      s3.put("drops/2026-01-02.csv", "id\nb\n".getBytes(UTF_8));
      s3.put("drops/2026-01-01.csv", "id\na\n".getBytes(UTF_8));
      s3.put("drops-old/2025-01-01.csv", "id\nx\n".getBytes(UTF_8));

      assertLoadsOnce(s3, "drops", "a", "b");
      assertLoadsOnce(s3, "drops/*-02.csv", "b");
      assertLoadsOnce(s3, "drops/2026-01-01.csv", "a");
      assertThat(polling.poll(s3.location("nothing")).error()).contains("no object matches");
    }
  }

  private void assertLoadsOnce(S3Server s3, String key, String... ids) {
    polling.logs.clear();
    assertThat(polling.poll(s3.location(key)).error()).isNull();
    assertThat(polling.ids).containsExactly(ids);
    int before = s3.requests().size();
    assertThat(polling.poll(s3.location(key)).status()).isEqualTo(NOT_MODIFIED);
    assertThat(s3.requests().stream().skip(before)).noneMatch(line -> line.matches("GET .*\\.csv"));
  }

  private PollResult pollFolder() {
    return polling.poll(folder.toString());
  }

  private void drop(String... names) throws IOException {
    for (String name : names) {
      write(name, "id\n" + name + "\n");
    }
  }

  private String write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
    return Files.setLastModifiedTime(file, FileTime.fromMillis(1000 * ++seconds)).toString();
  }
}
