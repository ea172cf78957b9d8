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
import java.io.LineNumberReader;
import java.io.Reader;
import java.io.UnsupportedEncodingException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/**
 * A payload read as text. Nothing is guessed.
 *
 * @param charset what the feed's settings or the payload state; a byte order mark overrules it
 */
public record Text(Payload payload, Feed feed, Charset charset) {
  static final int HEAD_CHARS = 8 << 10;

  private static final int DECLARATION_BYTES = 1024;

  /** A noncharacter, which no text has. */
  private static final char BAD_BYTES = '\uFFFE';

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

  boolean startsWith(byte[] magic) {
    try (InputStream in = payload.body().open()) {
      return Arrays.equals(in.readNBytes(magic.length), magic);
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /**
   * Reading fails at the first bytes that the encoding does not have, so nothing is garbled.
   * Whoever sets {@code encoding: utf-8} vouches for it, and gets U+FFFD for them.
   */
  public Reader open() throws IOException {
    return UTF_8.name().equals(feed.layout().encoding()) ? openLossy() : open(Charset::newDecoder);
  }

  /** For telling what the document is. */
  public Reader openLossy() throws IOException {
    return open(Text::replacing);
  }

  private static CharsetDecoder replacing(Charset charset) {
    return charset
        .newDecoder()
        .onMalformedInput(CodingErrorAction.REPLACE)
        .onUnmappableCharacter(CodingErrorAction.REPLACE);
  }

  /** The same text in UTF-8. If it is in that already, nothing checks it. */
  public InputStream openUtf8() throws IOException {
    BOMInputStream in = openBytes();
    if (actual(in).equals(UTF_8)) {
      return in;
    }
    in.close();
    return ReaderInputStream.builder().setReader(open()).setCharset(UTF_8).get();
  }

  private Reader open(Function<Charset, CharsetDecoder> decoder) throws IOException {
    BOMInputStream in = openBytes();
    return new InputStreamReader(in, decoder.apply(actual(in)));
  }

  private BOMInputStream openBytes() throws IOException {
    return BOMInputStream.builder()
        .setInputStream(payload.body().open())
        .setByteOrderMarks(
            ByteOrderMark.UTF_8,
            ByteOrderMark.UTF_16LE,
            ByteOrderMark.UTF_16BE,
            ByteOrderMark.UTF_32LE,
            ByteOrderMark.UTF_32BE)
        .get();
  }

  private Charset actual(BOMInputStream in) throws IOException {
    return in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : charset;
  }

  public FeedException unreadable(IOException cause) {
    return new FeedException(
        cause instanceof CharacterCodingException
            ? badBytes()
            : "the document cannot be read: " + cause.getMessage(),
        cause);
  }

  private String badBytes() {
    String advice =
        charset.equals(UTF_8)
            ? ", or to utf-8 if only a stray byte is bad, which then becomes U+FFFD"
            : "";
    return "%sthe text is not valid %s: set `encoding` to the document's own, such as windows-1252%s"
        .formatted(placeOfBadBytes(), charset, advice);
  }

  private String placeOfBadBytes() {
    try (LineNumberReader lines =
        new LineNumberReader(
            open(actual -> replacing(actual).replaceWith(String.valueOf(BAD_BYTES))))) {
      for (int c = lines.read(); c >= 0; c = lines.read()) {
        if (c == BAD_BYTES) {
          return "line " + (lines.getLineNumber() + 1) + ": ";
        }
      }
      return "";
    } catch (IOException e) {
      return "";
    }
  }

  /** The start of a publisher's text, on one line, for a message. */
  public static String excerpt(String text) {
    String line = text.strip().lines().findFirst().orElse("");
    return (line.length() > 60 ? line.substring(0, 60) + "..." : line).replaceAll("\\p{C}", " ");
  }
}
