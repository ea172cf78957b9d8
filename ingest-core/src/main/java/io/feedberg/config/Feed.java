package io.feedberg.config;

import java.io.Serializable;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One feed's settings.
 *
 * @param name how tables and messages know the feed; null for a file or standard input that is to
 *     be named by its content
 * @param source an http(s) URL, an absolute path or glob, an {@code s3://} path, or {@code -}. Like
 *     the headers and the credentials, it may hold {@code ${VAR}}, which is expanded at use.
 * @param key the fields that identify an entry: none for the default, or {@code *} for all
 * @param plainText whether a post gets a column with its text, free of markup
 * @param order what ranks a folder's files; null to go by whatever their names and times show
 * @param settle how long a file must be left alone before it is read; null for the default
 * @param items where a JSON or XML document keeps its records
 * @param every how often it is polled; null for in every run
 * @param next where a JSON document keeps the address of its next page
 */
public record Feed(
    @Nullable String name,
    String source,
    List<String> key,
    @Nullable String published,
    @Nullable String updated,
    List<String> ignoreChanges,
    ZoneId timezone,
    @Nullable String dateFormat,
    @Nullable Character decimalMark,
    FileLayout layout,
    TableSettings table,
    ChangeSettings changes,
    ApiSettings api,
    boolean plainText,
    @Nullable Order order,
    @Nullable Duration settle,
    @Nullable String items,
    @Nullable String next,
    Map<String, String> headers,
    @Nullable String username,
    @Nullable String password,
    @Nullable Every every,
    @Nullable Duration expectEvery,
    boolean required,
    @Nullable Contract contract)
    implements Serializable {

  /** What ranks the files of a folder. */
  public enum Order {
    DATE,
    NAME,
    MODIFIED
  }

  public static Builder from(String source) {
    return new Builder(source);
  }

  public Builder toBuilder() {
    return from(source)
        .name(name)
        .key(key)
        .published(published)
        .updated(updated)
        .ignoreChanges(ignoreChanges)
        .timezone(timezone)
        .dateFormat(dateFormat)
        .decimalMark(decimalMark)
        .layout(layout)
        .table(table)
        .changes(changes)
        .api(api)
        .plainText(plainText)
        .order(order)
        .settle(settle)
        .items(items)
        .next(next)
        .headers(headers)
        .username(username)
        .password(password)
        .every(every)
        .expectEvery(expectEvery)
        .required(required)
        .contract(contract);
  }

  /**
   * For a page that may well be empty, since a contract's {@code min_entries} is about the feed.
   */
  public Feed withoutMinimum() {
    Contract c = contract;
    return c == null
        ? this
        : toBuilder()
            .contract(
                new Contract(
                    c.version(), c.newFields(), c.badEntries(), 0, c.fields(), c.changelog()))
            .build();
  }

  /** The names of the variables that reading it expands. */
  public List<String> variables() {
    Stream<String> login = Stream.ofNullable(api.oauth2()).flatMap(ApiSettings.OAuth2::texts);
    return Stream.of(Stream.of(source, username, password), headers.values().stream(), login)
        .flatMap(texts -> texts)
        .filter(Objects::nonNull)
        .flatMap(text -> Variables.names(text).stream())
        .toList();
  }

  /** Leaves out the source and the headers, which may hold secrets. */
  @Override
  public String toString() {
    return "Feed[" + name + "]";
  }

  /** Every setting but the source has a default. */
  public static final class Builder {
    private String source;
    private @Nullable String name;
    private List<String> key = List.of();
    private @Nullable String published;
    private @Nullable String updated;
    private List<String> ignoreChanges = List.of();
    private ZoneId timezone = ZoneOffset.UTC;
    private @Nullable String dateFormat;
    private @Nullable Character decimalMark;
    private FileLayout layout = FileLayout.DEFAULT;
    private TableSettings table = TableSettings.DEFAULT;
    private ChangeSettings changes = ChangeSettings.DEFAULT;
    private ApiSettings api = ApiSettings.DEFAULT;
    private boolean plainText;
    private @Nullable Order order;
    private @Nullable Duration settle;
    private @Nullable String items;
    private @Nullable String next;
    private Map<String, String> headers = Map.of();
    private @Nullable String username;
    private @Nullable String password;
    private @Nullable Every every;
    private @Nullable Duration expectEvery;
    private boolean required;
    private @Nullable Contract contract;

    private Builder(String source) {
      this.source = source;
    }

    public Builder source(String value) {
      source = value;
      return this;
    }

    public Builder name(@Nullable String value) {
      name = value;
      return this;
    }

    public Builder key(List<String> value) {
      key = List.copyOf(value);
      return this;
    }

    public Builder published(@Nullable String value) {
      published = value;
      return this;
    }

    public Builder updated(@Nullable String value) {
      updated = value;
      return this;
    }

    public Builder ignoreChanges(List<String> value) {
      ignoreChanges = List.copyOf(value);
      return this;
    }

    public Builder timezone(ZoneId value) {
      timezone = value;
      return this;
    }

    public Builder dateFormat(@Nullable String value) {
      dateFormat = value;
      return this;
    }

    public Builder decimalMark(@Nullable Character value) {
      decimalMark = value;
      return this;
    }

    public Builder layout(FileLayout value) {
      layout = value;
      return this;
    }

    /** Changes some of the layout's settings, and keeps the others. */
    public Builder layout(UnaryOperator<FileLayout.Builder> change) {
      return layout(change.apply(layout.toBuilder()).build());
    }

    public Builder table(TableSettings value) {
      table = value;
      return this;
    }

    public Builder changes(ChangeSettings value) {
      changes = value;
      return this;
    }

    public Builder api(ApiSettings value) {
      api = value;
      return this;
    }

    public Builder plainText(boolean value) {
      plainText = value;
      return this;
    }

    public Builder order(@Nullable Order value) {
      order = value;
      return this;
    }

    public Builder settle(@Nullable Duration value) {
      settle = value;
      return this;
    }

    public Builder items(@Nullable String value) {
      items = value;
      return this;
    }

    public Builder next(@Nullable String value) {
      next = value;
      return this;
    }

    public Builder headers(Map<String, String> value) {
      headers = Map.copyOf(value);
      return this;
    }

    public Builder username(@Nullable String value) {
      username = value;
      return this;
    }

    public Builder password(@Nullable String value) {
      password = value;
      return this;
    }

    public Builder every(@Nullable Every value) {
      every = value;
      return this;
    }

    public Builder expectEvery(@Nullable Duration value) {
      expectEvery = value;
      return this;
    }

    public Builder required(boolean value) {
      required = value;
      return this;
    }

    public Builder contract(@Nullable Contract value) {
      contract = value;
      return this;
    }

    public Feed build() {
      return new Feed(
          name,
          source,
          key,
          published,
          updated,
          ignoreChanges,
          timezone,
          dateFormat,
          decimalMark,
          layout,
          table,
          changes,
          api,
          plainText,
          order,
          settle,
          items,
          next,
          headers,
          username,
          password,
          every,
          expectEvery,
          required,
          contract);
    }
  }
}
