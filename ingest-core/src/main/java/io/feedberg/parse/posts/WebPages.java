package io.feedberg.parse.posts;

import io.feedberg.config.FeedException;
import io.feedberg.parse.Document;
import io.feedberg.parse.posts.markup.Part;
import io.feedberg.source.Payload;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Element;
import org.jsoup.parser.Tag;

/** Finds the feed that a web page advertises, or moves on to by a meta refresh. */
final class WebPages {
  private static final int SEARCHED_BYTES = 1 << 20;
  private static final int LONGEST_SHOWN = 40;

  /** Plain {@code application/json} is left out: WordPress advertises its API that way. */
  private static final String FEED_LINKS =
      "link[href~=\\S][rel~=(?i)\\b(alternate|feed)\\b]"
          + "[type~=(?i)^\\s*application/((rss|atom|rdf)\\+xml|feed\\+json)]";

  private static final Pattern REFRESH =
      Pattern.compile("(?i)\\s*+[\\d.]*+\\s*+[;,]\\s*+(?:url\\s*+=\\s*+)?['\"]?([^'\"]*)");

  private WebPages() {}

  static Document.WebPage read(Payload payload, Part.Root root) throws IOException {
    try (InputStream bytes = payload.body().open()) {
      InputStream head = new ByteArrayInputStream(bytes.readNBytes(SEARCHED_BYTES));
      org.jsoup.nodes.Document page = Jsoup.parse(head, null, Addresses.of(payload));
      Element link = page.selectFirst(FEED_LINKS);
      String address = link == null ? refreshTarget(page) : link.attr("href").strip();
      if (address.isEmpty()) {
        throw new FeedException(whatItIs(root));
      }
      return new Document.WebPage(Addresses.resolve(page.baseUri(), address));
    }
  }

  private static String refreshTarget(Element page) {
    Element meta = page.selectFirst("meta[http-equiv=refresh]");
    Matcher target = REFRESH.matcher(meta == null ? "" : meta.attr("content"));
    return target.lookingAt() ? target.group(1).strip() : "";
  }

  private static String whatItIs(Part.Root root) {
    String element = root.element();
    if (root.kind() == Part.Kind.HTML || Tag.isKnownTag(element)) {
      return "the document is HTML with no feed: a sign-in or error page, or one that links to none";
    }
    if (element.isEmpty() || element.length() > LONGEST_SHOWN) {
      return "the document is not RSS, Atom or OPML";
    }
    return "the document is not RSS, Atom or OPML: it starts with <"
        + element
        + ">; to read it as records, set `items` to their path, as in /"
        + element
        + "/item";
  }
}
