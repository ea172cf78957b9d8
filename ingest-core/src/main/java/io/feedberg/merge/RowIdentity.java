package io.feedberg.merge;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.feedberg.conform.IsoTimes;
import io.feedberg.conform.PostIds;
import io.feedberg.parse.Entry;
import io.feedberg.storage.Scans;
import java.io.Serializable;
import java.time.Instant;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * What it takes to tell one version of an entry from another, be it stored or incoming.
 *
 * @param link a hash of the canonical link, or else of the first enclosure; 0 with neither
 * @param title a hash of the title, or 0 without one
 * @param apartFromQuery for a dated post whose link has a query, a hash of all but that; else 0
 */
public record RowIdentity(
    String id,
    Digest hash,
    long link,
    long title,
    long apartFromQuery,
    @Nullable Instant published,
    @Nullable Instant updated,
    Instant fetched)
    implements Serializable {

  /** Posts that share a guid get ids like {@code GUID ~0123456789ab}. */
  private static final String SIBLING = " ~";

  private static final int SIBLING_DIGITS = 12;

  static long linkHash(@Nullable String link) {
    return link == null ? 0 : Digest.of(PostIds.canonical(link)).low();
  }

  /** What to add to a post's hash, to take its link's query out of it; 0 if there is none. */
  static long withoutQuery(@Nullable String link) {
    int query = link == null ? -1 : link.indexOf('?');
    return link == null || query < 0
        ? 0
        : linkHash(link.substring(0, query)) - ContentHash.ofCell(Entry.LINK, link).low();
  }

  static long apartFromQuery(Digest hash, long withoutQuery, @Nullable Instant published) {
    return withoutQuery == 0 || published == null ? 0 : hash.low() + withoutQuery;
  }

  static long titleHash(@Nullable String title) {
    return title == null ? 0 : Digest.of(title).low();
  }

  /** What all posts under one guid have in common, however the guid is spelled. */
  public static String family(String id) {
    int suffix = id.length() - SIBLING_DIGITS - SIBLING.length();
    boolean isSibling =
        id.startsWith(SIBLING, suffix)
            && id.substring(suffix + SIBLING.length()).chars().allMatch(HexFormat::isHexDigit);
    return PostIds.canonical(isSibling ? id.substring(0, suffix) : id);
  }

  /**
   * The low half of the digest of an id's family, given that of the id in UTF-8. Most ids are their
   * own.
   */
  public static long familyHash(byte[] id, int start, int length, long idHash) {
    int suffix = length - SIBLING_DIGITS - SIBLING.length();
    boolean mayDiffer =
        (length > 6 && (id[start] | 0x20) == 'h' && (id[start + 4] == ':' || id[start + 5] == ':'))
            || (suffix >= 0 && id[start + suffix + 1] == '~');
    return mayDiffer ? Digest.of(family(new String(id, start, length, UTF_8))).low() : idHash;
  }

  public String family() {
    return family(id);
  }

  /** An id for a post whose guid already names another. */
  String siblingId(int attempt) {
    return id + SIBLING + Digest.of(look() + ":" + attempt).hex().substring(0, SIBLING_DIGITS);
  }

  /** The link, title and date in one number: what makes a post the same to a reader. */
  public long look() {
    return look(link, title);
  }

  long lookWithoutTitle() {
    return look(link, 0);
  }

  long lookWithoutLink() {
    return look(0, title);
  }

  private long look(long link, long title) {
    long time = published == null ? 0 : IsoTimes.micros(published);
    return (link * 31 + title) * 31 + time * 0x9E3779B97F4A7C15L;
  }

  /** Whether the look is enough to know the post by, should its guid change. */
  public boolean isRecognisable() {
    return link != 0 && published != null;
  }

  public int day() {
    return Scans.day(published);
  }

  /**
   * Posts rank by {@code updated}, then by when they were fetched. An {@code updated} that lay in
   * the future proves nothing, and would otherwise block every correction.
   */
  boolean isOlderThan(RowIdentity other) {
    if (updated != null
        && other.updated != null
        && !updated.equals(other.updated)
        && !other.updated.isAfter(other.fetched)) {
      return updated.isBefore(other.updated);
    }
    return fetched.isBefore(other.fetched);
  }
}
