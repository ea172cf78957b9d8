package io.feedberg.parse.posts;

import io.feedberg.config.FeedException;
import io.feedberg.config.Limits;
import io.feedberg.parse.Document;
import io.feedberg.parse.Text;
import io.feedberg.parse.posts.markup.Markup;
import io.feedberg.parse.posts.markup.Part;
import io.feedberg.source.BodySizeLimit;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Reads anything that is markup: RSS, Atom, OPML or a web page. */
public final class XmlFeeds {
  private XmlFeeds() {}

  /**
   * Looks only as far as is needed to tell what the document is. A feed's entries, and any fault
   * among them, come with its scan.
   *
   * @throws FeedException if it is none of those, or is a page that advertises no feed
   */
  public static Document parse(Text text) {
    BodySizeLimit.checkMarkup(text.payload().body().size());
    try {
      Part.Root root = rootOf(text);
      return switch (root.kind()) {
        case RSS, ATOM -> new XmlPosts(text, root.kind());
        case OPML -> subscriptions(text);
        case HTML, UNKNOWN -> WebPages.read(text.payload(), root);
      };
    } catch (IOException e) {
      throw text.unreadable(e);
    }
  }

  private static Part.Root rootOf(Text text) throws IOException {
    List<Part> first = new ArrayList<>();
    Markup.read(
        text::openLossy,
        part -> {
          first.add(part);
          return false;
        });
    return (Part.Root) first.get(0);
  }

  private static Document.Subscriptions subscriptions(Text text) throws IOException {
    String base = Addresses.of(text.payload());
    Set<String> urls = new LinkedHashSet<>();
    Markup.read(
        text::open,
        part -> {
          if (part instanceof Part.Heading outline) {
            urls.add(Addresses.resolve(base, withWebScheme(outline.node().attribute("xmlUrl"))));
          }
          urls.remove("");
          return urls.size() <= Limits.SUBSCRIPTIONS;
        });
    if (urls.size() > Limits.SUBSCRIPTIONS) {
      throw new FeedException(
          "the OPML lists more feeds than the limit of " + Limits.SUBSCRIPTIONS);
    }
    return new Document.Subscriptions(List.copyOf(urls));
  }

  /** Some readers export {@code feed://host/path} or {@code feed:https://host/path}. */
  private static String withWebScheme(String url) {
    if (url.startsWith("feed://")) {
      return "http:" + url.substring("feed:".length());
    }
    return url.startsWith("feed:") ? url.substring("feed:".length()) : url;
  }
}
