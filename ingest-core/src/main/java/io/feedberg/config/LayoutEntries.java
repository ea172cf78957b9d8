package io.feedberg.config;

import java.util.List;

/** Reads the settings that make up a {@link FileLayout}. */
final class LayoutEntries {
  static final List<String> KEYS =
      List.of(
          "format",
          "encoding",
          "delimiter",
          "quote",
          "escape",
          "short_rows",
          "header",
          "columns",
          "skip_footer",
          "null_values",
          "sheet",
          "member",
          "folder_fields");

  private LayoutEntries() {}

  static FileLayout.Builder set(FileLayout.Builder layout, Yaml value) {
    return switch (value.key()) {
      case "format" -> layout.format(value.choice(FileLayout.Format.values()));
      case "encoding" -> layout.encoding(value.as(FeedValues::encoding));
      case "delimiter" -> layout.delimiter(value.as(FeedValues::delimiter));
      case "quote" -> layout.quote(value.as(FeedValues::quote));
      case "escape" -> layout.escape(value.choice(FileLayout.Escape.values()));
      case "short_rows" -> layout.shortRows(value.choice(FileLayout.ShortRows.values()));
      case "header" -> layout.header(header(value));
      case "columns" -> layout.columns(value.items().stream().map(Yaml::literal).toList());
      case "skip_footer" -> layout.skipFooter(value.as(LayoutEntries::rowCount));
      case "null_values" -> layout.nullValues(nullValues(value));
      case "sheet" -> layout.sheet(value.text());
      case "member" -> layout.member(value.text());
      case "folder_fields" -> layout.folderFields(value.flag());
      default -> throw new IllegalStateException("no reader for the key " + value.key());
    };
  }

  /** Checks what only a feed's settings and the defaults together show. */
  static void check(FileLayout layout, Yaml feed) {
    if (!layout.columns().isEmpty() && layout.header() == null) {
      throw feed.error("`columns` needs `header`: none, or the row whose names it replaces");
    }
  }

  private static int header(Yaml value) {
    if (!value.isScalar()) {
      throw value.error(
          "header is a row's number or `none`; HTTP headers go under `headers`, and names under `columns`");
    } else if (value.text().equalsIgnoreCase("none")) {
      return FileLayout.NO_HEADER;
    } else if (!value.text().matches("[1-9]\\d{0,8}")) {
      throw value.error("header is a row's number, from 1, or `none`");
    }
    return Integer.parseInt(value.text());
  }

  private static int rowCount(String text) {
    if (!text.matches("\\d{1,4}")) {
      throw new ConfigException("it is a number of rows, from 0 to 9999");
    }
    return Integer.parseInt(text);
  }

  private static List<String> nullValues(Yaml value) {
    List<Yaml> items = value.isScalar() ? List.of(value) : value.items();
    return items.stream().map(item -> item.literal().strip()).toList();
  }
}
