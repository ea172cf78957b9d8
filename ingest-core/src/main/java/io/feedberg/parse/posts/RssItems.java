package io.feedberg.parse.posts;

import com.rometools.rome.feed.module.Extendable;
import com.rometools.rome.feed.rss.Guid;
import com.rometools.rome.feed.rss.Item;
import com.rometools.rome.io.impl.RSS20Parser;
import io.feedberg.parse.Entry;
import io.feedberg.parse.posts.markup.Node;
import java.util.List;
import java.util.Locale;
import org.jdom2.Element;
import org.jdom2.Namespace;

/** Reads an item of any RSS version. Once namespaces are resolved, 2.0 covers them all. */
final class RssItems extends RSS20Parser {
  private static final RssItems ROME = new RssItems();

  private RssItems() {
    super(RomeInput.WITHOUT_MODULES);
  }

  static void read(Node node, EntryLinks links, PostDraft draft) {
    Element input = ROME.takeInput(node, links);
    Item item = ROME.parseItem(input, input, Locale.ROOT);
    draft.add(Entry.GUID, item.getGuid().getValue());
    draft.add(Entry.TITLE, item.getTitle());
    draft.add(Entry.LINK, item.getLink().isEmpty() ? permalink(item.getGuid()) : item.getLink());
    draft.add(Entry.SUMMARY, item.getDescription().getValue());
    draft.add(Entry.CONTENT, item.getContent().getValue());
    item.getCategories().forEach(category -> draft.add(Entry.CATEGORIES, category.getValue()));
  }

  /** Rome would copy what it does not know. Extensions are read from the document itself. */
  @Override
  protected List<Element> extractForeignMarkup(
      Element element, Extendable extendable, Namespace own) {
    return List.of();
  }

  private static String permalink(Guid guid) {
    return guid.isPermaLink() ? Addresses.firstWeb(guid.getValue()) : "";
  }

  private Element takeInput(Node item, EntryLinks links) {
    RomeInput input = new RomeInput("item", Namespace.NO_NAMESPACE);
    takeGuid(item, input);
    input.add("title", takeTitle(item));
    input.add("link", takeLink(item, links));
    input.add(
        "description",
        RomeInput.takeHtml(item.first("description", "summary", "atom:summary", "dc:description")));
    input.add(
        "encoded",
        getContentNamespace(),
        RomeInput.takeHtml(item.first("content:encoded", "content", "atom:content", "xhtml:body")));
    item.takeTexts("category").forEach(category -> input.add("category", category));
    return input.element();
  }

  private static void takeGuid(Node item, RomeInput input) {
    Node guid = item.first("guid", "atom:id");
    String about = item.attribute("rdf:about");
    String id = guid == null ? about : guid.takeText();
    if (id.equals(about)) {
      item.takeAttribute("rdf:about");
    }
    Element element = input.add("guid", id);
    if (guid != null) {
      RomeInput.set(element, "isPermaLink", guid.attribute("isPermaLink"));
    }
    item.children("guid").forEach(each -> each.takeAttribute("isPermaLink"));
  }

  private static String takeTitle(Node item) {
    Node title = item.first("title", "dc:title", "atom:title");
    return title != null && title.hasChildren()
        ? Titles.fromUnescaped(RomeInput.takeHtml(title))
        : Titles.fromUntyped(RomeInput.takeHtml(title));
  }

  private static String takeLink(Node item, EntryLinks links) {
    Node link = item.first("link");
    return link == null ? links.takeAlternate(item) : links.absolute(link, link.takeText());
  }
}
