package io.feedberg.conform;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.feedberg.config.Feed;
import io.feedberg.config.FeedException;
import io.feedberg.parse.Entry;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives each entry its id. */
final class Identity {
  private static final int LISTED_FIELDS = 12;

  private final FieldResolver resolver;
  private final boolean configured;
  private final Occurrences occurrences;

  Identity(FieldResolver resolver, Feed feed, Occurrences occurrences) {
    this.occurrences = occurrences;
    this.resolver = resolver;
    this.configured = !feed.key().isEmpty();
  }

  String of(Entry entry, Map<FieldMapping, List<String>> values) throws BadEntry {
    if (resolver.kind == DocumentSchema.Kind.POSTS) {
      return ofPost(entry, values);
    }
    List<String> key = resolver.roles.key;
    if (key.isEmpty()) {
      String id = ofWhole(entry, values);
      return resolver.kind.isPosts() ? id : numbered(id);
    }
    List<String> parts = new ArrayList<>(key.size());
    for (String name : key) {
      parts.add(part(name, values));
    }
    String id = ofParts(parts);
    if (id == null) {
      throw new BadEntry(
          key.size() == 1
              ? "the key field " + key.get(0) + " has no value"
              : "none of the key fields " + String.join(", ", key) + " has a value");
    }
    return id;
  }

  /** Null where all are empty. */
  static @Nullable String ofParts(List<String> parts) {
    for (String part : parts) {
      if (!part.isEmpty()) {
        return parts.size() == 1 ? part : JsonText.array(parts);
      }
    }
    return null;
  }

  /** Two equal payments are two records. */
  private String numbered(String id) {
    int occurrence = occurrences.add(HexFormat.fromHexDigitsToLong(id, 0, 16));
    return occurrence == 1 ? id : id + "-" + occurrence;
  }

  /** Fails the document if a field of the key is nowhere in it. */
  void requireKeyFields() {
    for (String name : resolver.roles.key) {
      if (resolver.named(name) == null) {
        throw new FeedException(
            configured
                ? "key names %s, but the fields are %s".formatted(name, fieldNames())
                : "there is no id field; set key to what identifies a record, among %s, or to \"*\" for all of it"
                    .formatted(fieldNames()));
      }
    }
  }

  private String fieldNames() {
    List<String> names =
        resolver.sources().stream().map(FieldResolver.Source::name).limit(LISTED_FIELDS).toList();
    return String.join(", ", names)
        + (resolver.sources().size() > LISTED_FIELDS ? " and more" : "");
  }

  private String part(String name, Map<FieldMapping, List<String>> values) {
    List<String> found = values.get(resolver.named(name));
    if (found == null || found.get(0).isBlank()) {
      return "";
    }
    if (found.size() > 1) {
      return JsonText.array(found);
    }
    boolean address =
        resolver.kind.isPosts() && (name.equals(Entry.LINK) || name.equals(Entry.GUID));
    return address ? PostIds.canonical(found.get(0)) : found.get(0);
  }

  private static String ofPost(Entry entry, Map<FieldMapping, List<String>> values)
      throws BadEntry {
    String guid = entry.first(Entry.GUID);
    String given = guid == null ? entry.first(Entry.LINK) : guid;
    if (given != null) {
      return given;
    }
    String title = entry.first(Entry.TITLE);
    String content = entry.first(Entry.CONTENT);
    String text = content == null ? entry.first(Entry.SUMMARY) : content;
    if (title == null && text == null) {
      // Or all posts that are only a picture or an episode would be one.
      return ofWhole(entry, values);
    }
    return sha256(
        List.of(Objects.requireNonNullElse(title, ""), Objects.requireNonNullElse(text, "")));
  }

  /** Empty fields are left out, so that a new column changes no id until it has a value. */
  private static String ofWhole(Entry entry, Map<FieldMapping, List<String>> values)
      throws BadEntry {
    List<String> parts = new ArrayList<>();
    values.forEach(
        (mapping, texts) -> {
          if (!mapping.ignored) {
            parts.add(mapping.name + "=" + JsonText.array(texts));
          }
        });
    entry.enclosures().forEach(enclosure -> parts.add("<" + enclosure.url()));
    if (parts.isEmpty()) {
      throw new BadEntry("it has no value to be known by");
    }
    Collections.sort(parts);
    return sha256(parts);
  }

  private static String sha256(List<String> parts) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      for (String part : parts) {
        digest.update(part.getBytes(UTF_8));
        // No UTF-8 text holds this byte.
        digest.update((byte) 0xff);
      }
      return HexFormat.of().formatHex(digest.digest());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
