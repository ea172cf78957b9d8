package io.feedberg.conform;

import java.util.Locale;
import java.util.regex.Pattern;

/** Says when two guids or links name the same post. */
public final class PostIds {
  private static final Pattern TRACKING =
      Pattern.compile(
          "(utm_\\w*|mc_[ce]id|[dg]clid|fbclid|msclkid|yclid|igshid|[gw]braid|_hsenc|_hsmi|mkt_tok"
              + "|pk_(campaign|kwd|source|medium)|mtm_\\w+|at_(campaign|medium)|wt[._]mc(_id)?|_ga)(=.*)?",
          Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

  private PostIds() {}

  /** A URL loses its tracking parameters and its choice of scheme. Other text stays as it is. */
  public static String canonical(String id) {
    if (isCanonical(id)) {
      return id;
    }
    int host =
        id.regionMatches(true, 0, "https://", 0, 8)
            ? 8
            : id.regionMatches(true, 0, "http://", 0, 7) ? 7 : 0;
    if (host == 0) {
      return id;
    }
    int fragment = indexOrEnd(id, '#', id.length());
    int query = indexOrEnd(id, '?', fragment);
    int path = id.indexOf('/', host) < 0 ? query : Math.min(id.indexOf('/', host), query);
    StringBuilder url = new StringBuilder("https://");
    url.append(id.substring(host, path).toLowerCase(Locale.ROOT)).append(id, path, query);
    appendUntracked(url, '?', id.substring(query, fragment));
    appendUntracked(url, '#', id.substring(fragment));
    return url.toString();
  }

  /** Most are, and each is asked about several times. */
  private static boolean isCanonical(String id) {
    if (!id.startsWith("https://") || id.indexOf('?') >= 0 || id.indexOf('#') >= 0) {
      return false;
    }
    for (int i = "https://".length(); i < id.length(); i++) {
      char c = id.charAt(i);
      boolean mayHaveLowerCase = c > 0x7f || (c >= 'A' && c <= 'Z');
      if (c == '/' || mayHaveLowerCase) {
        return c == '/';
      }
    }
    return true;
  }

  private static int indexOrEnd(String text, char wanted, int end) {
    int index = text.indexOf(wanted);
    return index < 0 ? end : Math.min(index, end);
  }

  private static void appendUntracked(StringBuilder url, char lead, String part) {
    if (part.isEmpty()) {
      return;
    }
    char separator = lead;
    for (String parameter : part.substring(1).split("&", -1)) {
      if (!parameter.isEmpty() && !TRACKING.matcher(parameter).matches()) {
        url.append(separator).append(parameter);
        separator = '&';
      }
    }
  }
}
