package io.feedberg.config;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a feed's files are laid out. Whatever is null is detected.
 *
 * @param quote what encloses a CSV cell, or {@link #NO_QUOTE}
 * @param header the header's row, from 1, or {@link #NO_HEADER}
 * @param columns names that stand in for the header's
 * @param skipFooter how many of the last rows are no records
 * @param nullValues the texts that stand for no value
 * @param member a glob for the files to read in a ZIP archive
 * @param folderFields whether a folder such as {@code region=north} is a field
 */
public record FileLayout(
    @Nullable Format format,
    @Nullable String encoding,
    @Nullable Character delimiter,
    char quote,
    Escape escape,
    ShortRows shortRows,
    @Nullable Integer header,
    List<String> columns,
    @Nullable Integer skipFooter,
    List<String> nullValues,
    @Nullable String sheet,
    @Nullable String member,
    @Nullable Boolean folderFields)
    implements Serializable {
  /** A noncharacter, which no text has. */
  public static final char NO_QUOTE = '\uFFFF';

  public static final int NO_HEADER = 0;
  public static final FileLayout DEFAULT = new Builder().build();

  /** What a record file is read as, whatever its content suggests. */
  public enum Format {
    CSV,
    TSV,
    JSON,
    JSONL,
    XML,
    PARQUET,
    XLSX
  }

  /** How a quote is written within a CSV cell. */
  public enum Escape {
    DOUBLE,
    BACKSLASH
  }

  /** What becomes of a CSV row with fewer cells than the header. */
  public enum ShortRows {
    REJECT,
    PAD
  }

  /** Whether a setting says that the files are tables of text. */
  public boolean describesCsv() {
    return format == Format.CSV || format == Format.TSV || delimiter != null || header != null;
  }

  /** Whether no row below the header is to be taken for a footer or for another table. */
  public boolean takesEveryRow() {
    return skipFooter != null && skipFooter == 0;
  }

  Builder toBuilder() {
    return new Builder()
        .format(format)
        .encoding(encoding)
        .delimiter(delimiter)
        .quote(quote)
        .escape(escape)
        .shortRows(shortRows)
        .header(header)
        .columns(columns)
        .skipFooter(skipFooter)
        .nullValues(nullValues)
        .sheet(sheet)
        .member(member)
        .folderFields(folderFields);
  }

  /** Starts from the defaults. */
  public static final class Builder {
    private @Nullable Format format;
    private @Nullable String encoding;
    private @Nullable Character delimiter;
    private char quote = '"';
    private Escape escape = Escape.DOUBLE;
    private ShortRows shortRows = ShortRows.REJECT;
    private @Nullable Integer header;
    private List<String> columns = List.of();
    private @Nullable Integer skipFooter;
    private List<String> nullValues = List.of();
    private @Nullable String sheet;
    private @Nullable String member;
    private @Nullable Boolean folderFields;

    private Builder() {}

    public Builder format(@Nullable Format value) {
      format = value;
      return this;
    }

    public Builder encoding(@Nullable String value) {
      encoding = value;
      return this;
    }

    public Builder delimiter(@Nullable Character value) {
      delimiter = value;
      return this;
    }

    public Builder quote(char value) {
      quote = value;
      return this;
    }

    public Builder escape(Escape value) {
      escape = value;
      return this;
    }

    public Builder shortRows(ShortRows value) {
      shortRows = value;
      return this;
    }

    public Builder header(@Nullable Integer value) {
      header = value;
      return this;
    }

    public Builder columns(List<String> value) {
      columns = List.copyOf(value);
      return this;
    }

    public Builder skipFooter(@Nullable Integer value) {
      skipFooter = value;
      return this;
    }

    public Builder nullValues(List<String> value) {
      nullValues = List.copyOf(value);
      return this;
    }

    public Builder sheet(@Nullable String value) {
      sheet = value;
      return this;
    }

    public Builder member(@Nullable String value) {
      member = value;
      return this;
    }

    public Builder folderFields(@Nullable Boolean value) {
      folderFields = value;
      return this;
    }

    FileLayout build() {
      return new FileLayout(
          format,
          encoding,
          delimiter,
          quote,
          escape,
          shortRows,
          header,
          columns,
          skipFooter,
          nullValues,
          sheet,
          member,
          folderFields);
    }
  }
}
