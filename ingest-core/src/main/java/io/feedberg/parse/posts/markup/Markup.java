package io.feedberg.parse.posts.markup;

import com.ctc.wstx.exc.WstxLazyException;
import java.io.IOException;
import java.io.PushbackReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.function.Predicate;
import javax.xml.stream.XMLStreamException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads a document strictly and fast, and starts again tolerantly if it is not well-formed. */
public final class Markup {
  private static final Logger LOG = LoggerFactory.getLogger(Markup.class);

  /** Opens the document's text from its start. */
  @FunctionalInterface
  public interface Source {
    Reader open() throws IOException;
  }

  private final Predicate<Part> visitor;
  private long handedOver;
  private long toSkip;

  private Markup(Predicate<Part> visitor) {
    this.visitor = visitor;
  }

  /** Hands over each part once, until the visitor returns false. */
  public static void read(Source source, Predicate<Part> visitor) throws IOException {
    new Markup(visitor).read(source);
  }

  private void read(Source source) throws IOException {
    try (Reader text = openAtContent(source)) {
      StrictParser.parse(text, new Splitter(this::handOver));
    } catch (XMLStreamException | WstxLazyException e) {
      if (e.getCause() instanceof IOException unreadable) {
        throw unreadable;
      }
      LOG.debug("Not well-formed after {} parts; reading it tolerantly", handedOver);
      toSkip = handedOver;
      readTolerantly(source);
    }
  }

  private void readTolerantly(Source source) throws IOException {
    try (Reader text = openAtContent(source)) {
      TolerantParser.parse(text, new Splitter(this::handOver));
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  /** Templates put blank lines before the XML declaration, where a strict parser allows none. */
  public static Reader openAtContent(Source source) throws IOException {
    PushbackReader text = new PushbackReader(source.open());
    try {
      int first = text.read();
      while (first == '\ufeff' || Character.isWhitespace(first)) {
        first = text.read();
      }
      if (first >= 0) {
        text.unread(first);
      }
      return text;
    } catch (IOException e) {
      text.close();
      throw e;
    }
  }

  private boolean handOver(Part part) {
    if (toSkip > 0) {
      toSkip--;
      return true;
    }
    handedOver++;
    return visitor.test(part);
  }
}
