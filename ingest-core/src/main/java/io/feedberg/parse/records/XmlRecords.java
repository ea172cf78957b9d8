package io.feedberg.parse.records;

import com.ctc.wstx.exc.WstxEOFException;
import com.ctc.wstx.exc.WstxLazyException;
import io.feedberg.config.FeedException;
import io.feedberg.parse.Document;
import io.feedberg.parse.Entry;
import io.feedberg.parse.Text;
import io.feedberg.parse.posts.markup.Bounds;
import io.feedberg.parse.posts.markup.Content;
import io.feedberg.parse.posts.markup.Markup;
import io.feedberg.parse.posts.markup.Node;
import io.feedberg.parse.posts.markup.StrictParser;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;

/** The elements of any well-formed XML that the {@code items} setting points at. */
public final class XmlRecords implements Document.Records {
  private static final Pattern FIRST_TAG = Pattern.compile("(?s)<!--.*?-->|<([\\p{L}_][^\\s/>]*)");

  /** Feeds, pages, and the warnings that servers print before them. */
  private static final Pattern OTHER_ROOTS =
      Pattern.compile("(?i)rss|rdf|channel|feed|entry|opml|html|head|body|br|b|p|div|pre|font");

  private static final int MOST_CANDIDATES = 100;

  private final Text text;
  private final @Nullable XmlPath path;

  public XmlRecords(Text text) {
    this.text = text;
    String items = text.feed().items();
    path = items == null ? null : XmlPath.of(items);
  }

  /** An {@code items} in the defaults, meant for APIs, must not turn feeds into records. */
  public static boolean areWanted(Text text) {
    String items = text.feed().items();
    if (items == null) {
      return false;
    }
    String root =
        FIRST_TAG
            .matcher(text.head())
            .results()
            .map(tag -> tag.group(1))
            .filter(Objects::nonNull)
            .map(XmlPath::localName)
            .findFirst()
            .orElse("");
    return !OTHER_ROOTS.matcher(root).matches() || XmlPath.of(items).steps().indexOf(root) == 0;
  }

  @Override
  public void scan(Predicate<Entry> visitor) {
    try (Reader reader = Markup.openAtContent(text::open)) {
      StrictParser.parse(reader, new Walk(visitor));
    } catch (XMLStreamException e) {
      throw malformed(e);
    } catch (WstxLazyException e) {
      throw malformed((XMLStreamException) Objects.requireNonNull(e.getCause()));
    } catch (IOException e) {
      throw text.unreadable(e);
    }
  }

  private FeedException malformed(XMLStreamException e) {
    if (e.getCause() instanceof IOException unreadable) {
      return text.unreadable(unreadable);
    }
    String problem = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
    String place = e.getLocation() == null ? "" : "line " + e.getLocation().getLineNumber() + ": ";
    return new FeedException(
        place
            + (e instanceof WstxEOFException
                ? "the XML is cut off"
                : "not well-formed XML: " + problem),
        e);
  }

  /** One pass over the document. */
  private final class Walk implements StrictParser.Handler {
    private final Predicate<Entry> visitor;
    private final Bounds names = new Bounds();
    private final Bounds keys = new Bounds();
    private final List<String> elements = new ArrayList<>();

    /**
     * How often each path has had an element with attributes or children, until a record is found.
     */
    private final Map<String, Integer> candidates = new LinkedHashMap<>();

    private @Nullable XmlFields record;
    private long count;
    private boolean foundParent;
    private boolean looksBare;
    private boolean wanted = true;

    Walk(Predicate<Entry> visitor) {
      this.visitor = visitor;
    }

    @Override
    public boolean wantsMore() {
      return wanted;
    }

    @Override
    public void open(String written, Map<String, String> attributes) {
      String name = XmlPath.localName(written);
      elements.add(name);
      Bounds.checkDepth(elements.size());
      names.admit(written);
      attributes.keySet().forEach(names::admit);
      looksBare = attributes.isEmpty();
      if (record == null && path != null && path.matches(elements)) {
        record = new XmlFields(keys);
      }
      if (record != null) {
        record.open(name, attributes);
      } else {
        foundParent |= path != null && path.leadsInto(elements);
      }
    }

    @Override
    public void add(Content piece) {
      if (record != null) {
        record.add(Node.textOf(piece));
      }
    }

    @Override
    public void close() {
      if (record != null && record.close()) {
        wanted = visitor.test(record.toEntry("entry " + ++count));
        record = null;
      } else if (record == null
          && count == 0
          && !looksBare
          && elements.size() > 1
          && candidates.size() < MOST_CANDIDATES) {
        candidates.merge("/" + String.join("/", elements), 1, Integer::sum);
      }
      looksBare = false;
      elements.remove(elements.size() - 1);
    }

    /**
     * A list with nothing in it is a quiet day. One with other elements is a slip in the setting.
     */
    @Override
    public void finish() {
      if (path != null) {
        String steps = String.join("/", path.steps());
        candidates.keySet().removeIf(above -> steps.startsWith(above.substring(1) + "/"));
      }
      if (count > 0 || (foundParent && candidates.isEmpty())) {
        return;
      }
      String advice =
          candidates.entrySet().stream()
              .max(
                  Map.Entry.<String, Integer>comparingByValue()
                      .thenComparing(candidate -> -candidate.getKey().length()))
              .map(likeliest -> "; try `items: " + likeliest.getKey() + "`")
              .orElse("");
      throw new FeedException(
          (path == null
                  ? "set `items` to the path of the XML's records"
                  : "the XML has nothing at `items: " + text.feed().items() + "`")
              + advice);
    }
  }
}
