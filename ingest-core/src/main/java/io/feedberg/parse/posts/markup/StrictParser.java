package io.feedberg.parse.posts.markup;

import com.ctc.wstx.api.WstxInputProperties;
import com.ctc.wstx.stax.WstxInputFactory;
import io.feedberg.config.Limits;
import java.io.Reader;
import java.util.LinkedHashMap;
import java.util.Map;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Streams well-formed XML through Woodstox. */
public final class StrictParser {
  /** Takes a document's tags and text. Names are as they are written, with their prefixes. */
  public interface Handler {
    default boolean wantsMore() {
      return true;
    }

    void open(String name, Map<String, String> attributes);

    void add(Content text);

    /** Ends the innermost element. */
    void close();

    /** Ends the text. */
    default void finish() {}
  }

  private static final XMLInputFactory FACTORY = factory();

  private StrictParser() {}

  private static XMLInputFactory factory() {
    XMLInputFactory factory = new WstxInputFactory();
    // A document that uses entities of its own fails here, and is read by the tolerant parser.
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    // Namespaces are resolved later, for both parsers alike, where an unbound prefix is no error.
    factory.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, false);
    // Long text then arrives in pieces, so an oversized entry is never held in memory.
    factory.setProperty(XMLInputFactory.IS_COALESCING, false);
    factory.setProperty(WstxInputProperties.P_MIN_TEXT_SEGMENT, 1 << 16);
    factory.setProperty(WstxInputProperties.P_MAX_ATTRIBUTE_SIZE, Limits.ENTRY_CHARS);
    return factory;
  }

  public static void parse(Reader text, Handler handler) throws XMLStreamException {
    MeteredReader metered = new MeteredReader(text);
    XMLStreamReader xml = FACTORY.createXMLStreamReader(metered);
    try {
      while (handler.wantsMore() && xml.hasNext()) {
        switch (xml.next()) {
          case XMLStreamConstants.START_ELEMENT ->
              handler.open(xml.getLocalName(), attributes(xml));
          case XMLStreamConstants.END_ELEMENT -> handler.close();
          case XMLStreamConstants.CHARACTERS -> handler.add(new Content.Text(xml.getText()));
          case XMLStreamConstants.CDATA -> handler.add(new Content.Cdata(xml.getText()));
          default -> {}
        }
        metered.markProgress();
      }
      handler.finish();
    } finally {
      xml.close();
    }
  }

  private static Map<String, String> attributes(XMLStreamReader xml) {
    if (xml.getAttributeCount() == 0) {
      return Map.of();
    }
    Map<String, String> attributes = new LinkedHashMap<>();
    for (int i = 0; i < xml.getAttributeCount(); i++) {
      attributes.put(xml.getAttributeLocalName(i), xml.getAttributeValue(i));
    }
    return attributes;
  }
}
