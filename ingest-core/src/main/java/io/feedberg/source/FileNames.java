package io.feedberg.source;

import java.util.Locale;
import java.util.Set;

/** What a file's name says about whether it is meant to be loaded. */
public final class FileNames {
  private static final Set<String> UNFINISHED =
      Set.of("tmp", "part", "partial", "filepart", "crdownload");

  private static final Set<String> SIDECARS =
      Set.of("md", "rst", "md5", "sha1", "sha256", "sha512", "crc", "sig", "asc", "done", "ok");

  private static final Set<String> NEVER_FEEDS =
      Set.of(
          "txt", "log", "html", "htm", "css", "js", "xsl", "xslt", "xsd", "yaml", "yml", "toml",
          "py", "sh", "pdf", "png", "jpg", "jpeg", "gif", "svg", "ico", "webp", "mp3", "m4a", "mp4",
          "zip", "tar", "db", "bak");

  private static final Set<String> NOTICES =
      Set.of("README", "LICENSE", "LICENCE", "NOTICE", "COPYING", "_SUCCESS");

  private static final Set<String> DESKTOP_LITTER = Set.of("Thumbs.db", "desktop.ini", "__MACOSX");

  private FileNames() {}

  /** False for what often lies beside saved feeds: pictures, style sheets, scripts and the like. */
  public static boolean mayBeFeed(String name) {
    return !NEVER_FEEDS.contains(extension(name));
  }

  /** False for a hidden file, an unfinished upload, a checksum or a notice. */
  public static boolean isDelivery(String path) {
    for (String part : path.split("/", -1)) {
      if (isHidden(part)) {
        return false;
      }
    }
    String extension = extension(path);
    return !UNFINISHED.contains(extension) && !SIDECARS.contains(extension) && !isNotice(path);
  }

  /** Office keeps its locks in {@code ~$NAME}, and Hadoop its unfinished output in _temporary. */
  public static boolean isHidden(String name) {
    return name.isEmpty()
        || name.startsWith(".")
        || name.startsWith("~$")
        || name.equals("_temporary")
        || DESKTOP_LITTER.contains(name);
  }

  private static boolean isNotice(String path) {
    String name = lastPart(path).toUpperCase(Locale.ROOT);
    String extension = extension(name);
    return extension.isEmpty()
        ? NOTICES.stream().anyMatch(name::startsWith)
        : extension.equals("txt") && NOTICES.contains(name.substring(0, name.indexOf('.')));
  }

  public static String lastPart(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  static String withoutGz(String name) {
    return name.regionMatches(true, name.length() - 3, ".gz", 0, 3)
        ? name.substring(0, name.length() - 3)
        : name;
  }

  static String extension(String path) {
    String name = withoutGz(lastPart(path));
    int dot = name.lastIndexOf('.');
    return dot < 0 ? "" : name.substring(dot + 1).toLowerCase(Locale.ROOT);
  }
}
