package io.feedberg.parse.posts;

import io.feedberg.parse.Document;
import io.feedberg.parse.posts.markup.Node;
import io.feedberg.parse.posts.markup.Part.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What an RSS or Atom feed says about itself. */
final class Channel {
  private static final Set<String> RELATIONS = Set.of("self", "alternate", "next", "prev-archive");
  private static final int MOST_AUTHORS = 100;

  private final Kind kind;
  private final String address;
  private final Map<String, Node> links = new HashMap<>();
  private final List<String> authors = new ArrayList<>();
  private String site = "";
  private String generator = "";
  private @Nullable Integer startIndex;
  private Duration ttl = Duration.ZERO;

  Channel(Kind kind, String address) {
    this.kind = kind;
    this.address = address;
  }

  void read(Node heading) {
    switch (heading.name()) {
      case "link", "atom:link" -> readLink(heading);
      case "generator" ->
          generator =
              (heading.text() + " " + heading.attribute("uri") + heading.attribute("url")).strip();
      case "author" -> {
        if (kind == Kind.ATOM && authors.size() < MOST_AUTHORS) {
          authors.addAll(Authors.takeName(heading));
        }
      }
      case "opensearch:startIndex" -> {
        String index = heading.text();
        startIndex = PostDraft.isSize(index) && index.length() < 10 ? Integer.valueOf(index) : null;
      }
      case "ttl" -> {
        String minutes = heading.text();
        ttl =
            PostDraft.isSize(minutes) && minutes.length() < 10
                ? Duration.ofMinutes(Long.parseLong(minutes))
                : ttl;
      }
      default -> {}
    }
  }

  private void readLink(Node link) {
    if (link.attribute("href").isEmpty()) {
      site = site.isEmpty() ? Addresses.resolve(address, link.bases(), link.text()) : site;
    } else if (RELATIONS.contains(EntryLinks.relationOf(link))) {
      links.putIfAbsent(EntryLinks.relationOf(link), link);
    }
  }

  List<String> authors() {
    return authors;
  }

  /**
   * What an entry's links are relative to, where no {@code xml:base} says. Atom prescribes the
   * document's address. RSS is often served from another host than the site that it links to.
   */
  String base() {
    return Addresses.firstWeb(
        kind == Kind.RSS ? site : "", address, link("self", ""), link("alternate", ""), site);
  }

  Document.Links links() {
    String self = link("self", address);
    String base = Addresses.firstWeb(address, self);
    String next = link(links.containsKey("next") ? "next" : "prev-archive", base);
    return new Document.Links(orNull(self), orNull(next), orNull(generator), startIndex, ttl);
  }

  private String link(String relation, String base) {
    Node link = links.get(relation);
    return link == null ? "" : Addresses.resolve(base, link.bases(), link.attribute("href"));
  }

  static @Nullable String orNull(String text) {
    return text.isEmpty() ? null : text;
  }
}
