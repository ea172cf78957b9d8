package io.feedberg.source;

import io.feedberg.config.Names;
import io.feedberg.config.TypedUrl;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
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

  private static final Set<String> COMPRESSED = Set.of("gz", "zst", "zstd", "bz2");
  private static final String NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__";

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

  /** What the folders of a path say, where they are named as Hive and Spark name partitions. */
  static Map<String, String> folderFields(String path) {
    Map<String, String> fields = new LinkedHashMap<>();
    String[] parts = path.split("/", -1);
    for (String folder : Arrays.asList(parts).subList(0, parts.length - 1)) {
      int sign = folder.indexOf('=');
      if (sign > 0) {
        String value = TypedUrl.decoded(folder.substring(sign + 1));
        fields.put(
            Names.of(TypedUrl.decoded(folder.substring(0, sign))),
            value.equals(NULL_PARTITION) ? "" : value);
      }
    }
    return fields;
  }

  static String withoutCompression(String name) {
    int dot = name.lastIndexOf('.');
    return dot >= 0 && COMPRESSED.contains(name.substring(dot + 1).toLowerCase(Locale.ROOT))
        ? name.substring(0, dot)
        : name;
  }

  static String extension(String path) {
    String name = withoutCompression(lastPart(path));
    int dot = name.lastIndexOf('.');
    return dot < 0 ? "" : name.substring(dot + 1).toLowerCase(Locale.ROOT);
  }
}
