package io.feedberg.source;

import static io.feedberg.testing.Zips.zip;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import io.feedberg.config.Feed;
import io.feedberg.config.Secrets;
import io.feedberg.parse.Document;
import io.feedberg.parse.Documents;
import io.feedberg.parse.Entry;
import io.feedberg.source.file.LocalFiles;
import io.feedberg.source.file.Pipe;
import io.feedberg.source.http.Referrer;
import io.feedberg.testing.Zips;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Archives, compressed files and partition folders, from the disk to their entries. */
class SourceFilesTest {
  private static final String CSV = "id,n\n1,2\n";
  private static final Feed FEED = Feed.from("-").name("stock").build();

  private final Archives archives = new Archives();
  @TempDir Path folder;

  @AfterEach
  void close() {
    archives.close();
  }

  private void write(String name, byte[] bytes) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.write(folder.resolve(name), bytes);
  }

  private List<SourceFile> files(Feed feed) {
    Location.Folder found = (Location.Folder) LocalFiles.locate(folder.toString());
    return found.files().stream()
        .flatMap(
            file -> Archives.isZip(file) ? archives.members(file, feed).stream() : Stream.of(file))
        .sorted(Comparator.comparing(SourceFile::name))
        .toList();
  }

  private static String entries(SourceFile file, Feed feed) {
    List<Entry> entries = new ArrayList<>();
    try (Download download = file.read()) {
      ((Document.Entries) Documents.parse(download.payload(Secrets.NONE), feed)).scan(entries::add);
    }
    return entries.stream().map(entry -> entry.fields().toString()).collect(Collectors.joining());
  }

  private static byte[] bzip2(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new BZip2CompressorOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }

  private static byte[] zstd(String text) {
    return Zstd.compress(text.getBytes(UTF_8));
  }

  private static byte[] joined(byte[] first, byte[] second) {
    return ByteBuffer.allocate(first.length + second.length).put(first).put(second).array();
  }

  @Test
  void membersAreFilesOfTheFolderAndStayInsideIt() throws IOException {
    write(
        "a.zip",
        zip(
            "in/b.csv",
            CSV,
            "../../c.csv.zst",
            zstd(CSV),
            "__MACOSX/._b.csv",
            "x",
            "README.txt",
            "x"));
    write("d.ZIP", zip("e.csv", CSV));
    assertThat(files(FEED))
        .extracting(SourceFile::name)
        .containsExactly("a.zip/c.csv.zst", "a.zip/in/b.csv", "d.ZIP/e.csv");
    assertThat(files(FEED)).extracting(file -> entries(file, FEED)).containsOnly("{id=[1], n=[2]}");
  }

  @Test
  void memberSettingSelectsAndMustMatch() throws IOException {
    write("a.zip", zip("in/b.csv", CSV, "notes.pdf", "x"));
    assertThat(files(FEED.toBuilder().layout(l -> l.member("*.csv")).build()))
        .extracting(SourceFile::name)
        .containsExactly("a.zip/in/b.csv");
    assertThatThrownBy(files(FEED.toBuilder().layout(l -> l.member("*.tsv")).build()).get(0)::read)
        .hasMessageContaining("`member: *.tsv`");
  }

  @Test
  void membersStampChangesOnlyWithItsContent() throws IOException {
    write("a.zip", zip("b.csv", CSV, "c.csv", CSV));
    String stamp = files(FEED).get(0).stamp();
    write("a.zip", zip("b.csv", CSV, "c.csv", CSV.replace('2', '3')));
    assertThat(files(FEED))
        .extracting(file -> file.stamp().equals(stamp))
        .containsExactly(true, false);
  }

  @Test
  void downloadListsItsMembersUnlessItIsAWorkbook() throws IOException {
    for (byte[] bytes : List.of(zip("b.csv", CSV), Zips.workbook(""), CSV.getBytes(UTF_8))) {
      try (Download download =
          Download.ofFile(
              "export", Content.read(new ByteArrayInputStream(bytes)), Referrer.LOCAL)) {
        List<SourceFile> members =
            archives.members(download, FEED, Secrets.NONE, Instant.EPOCH).orElse(List.of());
        assertThat(members.stream().map(file -> file.name() + entries(file, FEED)))
            .isEqualTo(
                new String(bytes, UTF_8).contains("b.csv")
                    ? List.of("export/b.csv{id=[1], n=[2]}")
                    : List.of());
      }
    }
  }

  @Test
  void archiveThatCannotBeReadInPlaceIsFetchedToBeListed() {
    Pipe pipe = new Pipe("-", new ByteArrayInputStream(zip("dt=1/b.csv", CSV, "c.csv", CSV)));
    record Remote(String name, String source, Instant modified, String stamp, Pipe pipe)
        implements SourceFile {
      @Override
      public Download read() {
        return pipe.read();
      }
    }
    assertThat(
            archives.members(new Remote("a.zip", "s3://b/a.zip", Instant.EPOCH, "1", pipe), FEED))
        .extracting(file -> entries(file, FEED))
        .containsExactly("{id=[1], n=[2], dt=[1]}", "{id=[1], n=[2]}");
  }

  @Test
  void damagedArchiveFailsAlone() throws IOException {
    write("a.zip", Arrays.copyOf(zip("b.csv", CSV), 60));
    write("c.csv", CSV.getBytes(UTF_8));
    assertThatThrownBy(files(FEED).get(0)::read).hasMessageContaining("cut off");
    assertThat(entries(files(FEED).get(1), FEED)).isEqualTo("{id=[1], n=[2]}");
  }

  @Test
  void memberThatIsLongerThanItsEntrySaysIsRefused() throws IOException {
    byte[] bytes = zip("b.csv", CSV);
    bytes[new String(bytes, ISO_8859_1).indexOf("PK\1\2") + 24]--;
    write("a.zip", bytes);
    assertThatThrownBy(files(FEED).get(0)::read).hasMessageContaining("size or checksum");
  }

  @Test
  void archivePastALimitIsRefused() throws IOException {
    String zeros = "0".repeat(40 << 20);
    write("a.zip", zip("b.csv", zeros));
    write("b.zip", zip("b.csv.zst", zstd(zeros)));
    write("c.zst", zstd(zeros));
    files(FEED).forEach(file -> assertThatThrownBy(file::read).hasMessageContaining("250 times"));
    write("a.zip", zip(IntStream.range(0, 200).mapToObj(i -> i + "x".repeat(50_000)).toArray()));
    assertThatThrownBy(files(FEED).get(0)::read).hasMessageContaining("list of members");
  }

  @Test
  void zstdAndBzip2AreReadToTheirLastFrame() throws IOException {
    write("a.csv.zst", joined(zstd("id,n\n"), zstd("1,2\n")));
    write("b.csv.bz2", joined(bzip2("id,n\n"), bzip2("1,2\n")));
    assertThat(files(FEED)).extracting(file -> entries(file, FEED)).containsOnly("{id=[1], n=[2]}");
  }

  @Test
  void zstdAndBzip2ThatAreCutOffFail() throws IOException {
    write("a.csv.zst", joined(zstd(CSV), Arrays.copyOf(zstd(CSV), 12)));
    write("b.csv.bz2", joined(bzip2(CSV), Arrays.copyOf(bzip2(CSV), 30)));
    files(FEED).forEach(file -> assertThatThrownBy(file::read).hasMessageContaining("cut off"));
  }

  @Test
  void partitionFoldersAreFieldsAndTellEqualFilesApart() throws IOException {
    write("Region=far%20north/n=9/a.csv", CSV.getBytes(UTF_8));
    write("Region=__HIVE_DEFAULT_PARTITION__/a.csv", CSV.getBytes(UTF_8));
    assertThat(files(FEED))
        .extracting(file -> entries(file, FEED))
        .containsExactly("{id=[1], n=[2], region=[]}", "{id=[1], n=[2], region=[far north]}");
    assertThat(files(FEED)).extracting(file -> file.read().hash()).doesNotHaveDuplicates();
  }

  @Test
  void partitionFoldersJoinAWholeRecordKeyOnlyWhenAsked() throws IOException {
    write("region=north/a.csv", CSV.getBytes(UTF_8));
    SourceFile file = files(FEED).get(0);
    Feed.Builder whole = FEED.toBuilder().key(List.of("*"));
    assertThatThrownBy(() -> entries(file, whole.build()))
        .hasMessageContaining("`folder_fields: false`");
    assertThat(entries(file, whole.layout(l -> l.folderFields(false)).build()))
        .isEqualTo("{id=[1], n=[2]}");
    assertThat(entries(file, whole.layout(l -> l.folderFields(true)).build()))
        .contains("region=[north]");
  }
}
