package io.feedberg.parse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.rometools.rome.io.XmlReader;
import io.feedberg.config.Feed;
import io.feedberg.config.FeedException;
import io.feedberg.source.Payload;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UnsupportedEncodingException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;

/**
 * A payload read as text. Nothing is guessed.
 *
 * @param charset what the feed's settings or the payload state; a byte order mark overrules it
 */
public record Text(Payload payload, Feed feed, Charset charset) {
  static final int HEAD_CHARS = 8 << 10;

  private static final int DECLARATION_BYTES = 1024;
  private static final Pattern CHARSET_PARAMETER =
      Pattern.compile("(?i)charset *= *[\"']?([a-z0-9][\\w.:-]*)");

  /** People name the narrow encoding and write the wide one, as browsers let them. */
  private static final Map<String, String> WIDER =
      Map.of(
          "US-ASCII", "UTF-8",
          "ISO-8859-1", "windows-1252",
          "GB2312", "GB18030",
          "GBK", "GB18030",
          "Shift_JIS", "windows-31j",
          "EUC-KR", "x-windows-949");

  public static Text of(Payload payload, Feed feed) {
    try {
      String configured = feed.layout().encoding();
      String label = configured != null ? configured : stated(payload);
      String name = Charset.forName(label).name();
      return new Text(payload, feed, Charset.forName(WIDER.getOrDefault(name, name)));
    } catch (IllegalArgumentException | UnsupportedEncodingException e) {
      throw new FeedException("the document's encoding is unknown: set `encoding`", e);
    } catch (IOException e) {
      throw new Text(payload, feed, UTF_8).unreadable(e);
    }
  }

  private static String stated(Payload payload) throws IOException {
    Matcher header = CHARSET_PARAMETER.matcher(String.valueOf(payload.contentType()));
    String served = header.find() && Charset.isSupported(header.group(1)) ? header.group(1) : null;
    // Of two labels that disagree, UTF-8 is the one that cannot be wrong without it showing.
    if (served != null && Charset.forName(served).equals(UTF_8)) {
      return served;
    }
    try (InputStream body = payload.body().open()) {
      // Rome sees an XML declaration only at the very start, and templates put blank lines there.
      String start = new String(body.readNBytes(DECLARATION_BYTES), ISO_8859_1).stripLeading();
      String label =
          new XmlReader(new ByteArrayInputStream(start.getBytes(ISO_8859_1)), true, served)
              .getEncoding();
      // .NET declares UTF-16 whatever it then sends. The real thing has a byte order mark.
      return label.equalsIgnoreCase("UTF-16") ? UTF_8.name() : label;
    }
  }

  /** The start of the text, to tell its format by. */
  public String head() {
    try (Reader reader = openLossy()) {
      char[] head = new char[HEAD_CHARS];
      return new String(head, 0, IOUtils.read(reader, head));
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /** Reading fails at the first bytes that the encoding does not have, so nothing is garbled. */
  public Reader open() throws IOException {
    return open(CodingErrorAction.REPORT);
  }

  /** For telling what the document is, never for text that is stored. */
  public Reader openLossy() throws IOException {
    return open(CodingErrorAction.REPLACE);
  }

  private Reader open(CodingErrorAction onBadBytes) throws IOException {
    BOMInputStream in =
        BOMInputStream.builder()
            .setInputStream(payload.body().open())
            .setByteOrderMarks(
                ByteOrderMark.UTF_8,
                ByteOrderMark.UTF_16LE,
                ByteOrderMark.UTF_16BE,
                ByteOrderMark.UTF_32LE,
                ByteOrderMark.UTF_32BE)
            .get();
    Charset actual = in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : charset;
    return new InputStreamReader(
        in, actual.newDecoder().onMalformedInput(onBadBytes).onUnmappableCharacter(onBadBytes));
  }

  public FeedException unreadable(IOException cause) {
    return new FeedException(
        cause instanceof CharacterCodingException
            ? "the text is not valid %s: set `encoding` to the document's own, such as windows-1252"
                .formatted(charset)
            : "the document cannot be read: " + cause.getMessage(),
        cause);
  }
}
