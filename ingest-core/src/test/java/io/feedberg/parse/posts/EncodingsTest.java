package io.feedberg.parse.posts;

import static io.feedberg.parse.posts.Samples.FEED;
import static io.feedberg.parse.posts.Samples.entries;
import static io.feedberg.parse.posts.Samples.payload;
import static io.feedberg.parse.posts.Samples.rss;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.feedberg.config.Feed;
import io.feedberg.config.FeedException;
import io.feedberg.parse.Entry;
import io.feedberg.parse.Text;
import java.nio.charset.Charset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EncodingsTest {
  private static final String TITLE = "“Marée”";

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "nothing stated is UTF-8, UTF-8, , ",
    "text/xml is not ASCII, UTF-8, , text/xml",
    "only the header says, windows-1252, , text/html; Charset=\"windows-1252\"",
    "only the declaration says, GB18030, GB18030, text/xml",
    "Latin-1 means Windows-1252, windows-1252, ISO-8859-1, ",
    "a server's default loses to UTF-8, UTF-8, UTF-8, text/xml; charset=ISO-8859-1",
    "a stale declaration loses to UTF-8, UTF-8, ISO-8859-1, text/xml; charset=UTF-8",
    "UTF-16 declared in single bytes, UTF-8, utf-16, ",
    "a charset that is none, UTF-8, , text/xml; charset=binary",
    "a byte order mark, UTF-16, UTF-16, text/xml; charset=utf-8",
    "a little-endian byte order mark, x-UTF-16LE-BOM, , "
  })
  void theStatedEncodingIsRead(String why, String actual, String declared, String header) {
    assertThat(title(declaration(declared), actual, header, FEED)).as(why).isEqualTo(TITLE);
  }

  @Test
  void aByteOrderMarkBeatsTheDeclaration() {
    assertThat(title("\ufeff" + declaration("ISO-8859-1"), "UTF-8", null, FEED)).isEqualTo(TITLE);
  }

  @Test
  void aDeclarationAfterBlankLinesStillCounts() {
    assertThat(title("\n\n" + declaration("windows-1252"), "windows-1252", null, FEED))
        .isEqualTo(TITLE);
  }

  @Test
  void anUndeclaredEncodingIsRefusedByNamingTheSetting() {
    for (String lead : new String[] {"", "Warning", declaration("no-such-encoding")}) {
      assertThatThrownBy(() -> title(lead, "windows-1252", null, FEED))
          .isInstanceOf(FeedException.class)
          .hasMessageContaining("`encoding`");
    }
  }

  @Test
  void theSettingOverridesWhatIsStated() {
    Feed feed = FEED.toBuilder().layout(l -> l.encoding("windows-1252")).build();
    assertThat(title(declaration("UTF-8"), "windows-1252", "text/xml; charset=utf-8", feed))
        .isEqualTo(TITLE);
  }

  private static String declaration(String encoding) {
    return encoding == null ? "" : "<?xml version='1.0' encoding='" + encoding + "'?>";
  }

  private static String title(String lead, String actual, String header, Feed feed) {
    String text = lead + rss("<item><title>" + TITLE + "</title></item>");
    byte[] bytes = text.getBytes(Charset.forName(actual));
    return entries(XmlFeeds.parse(Text.of(payload("feed", bytes, header), feed)))
        .get(0)
        .first(Entry.TITLE);
  }
}
