package io.feedberg.config;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Sums up the settings that decide a feed's rows. It is stored, so no secret goes into it. */
public final class SettingsDigest {
  private SettingsDigest() {}

  /** Changes when the feed may answer with other bytes, or the same bytes may give other rows. */
  public static String of(Feed feed) {
    List<@Nullable Object> settings = new ArrayList<>();
    settings.add(feed.source().startsWith("https:"));
    settings.add(FeedNames.ofUrl(feed.source()));
    settings.addAll(reading(feed));
    settings.add(headers(feed));
    settings.add(feed.username() == null);
    settings.add(terms(feed.contract()));
    ApiSettings.OAuth2 login = feed.api().oauth2();
    if (login != null) {
      settings.add(
          Arrays.asList(
              FeedNames.ofUrl(login.tokenUrl()),
              login.clientId(),
              login.scope(),
              login.audience()));
    }
    return Checksum.of(settings.toString());
  }

  /** Changes when the same bytes may give other rows, wherever they come from. */
  public static String ofReading(Feed feed) {
    return Checksum.of(reading(feed).toString() + terms(feed.contract()));
  }

  /** A later setting is added only where it is set, so that an upgrade reloads nothing. */
  private static List<@Nullable Object> reading(Feed feed) {
    FileLayout layout = feed.layout();
    List<@Nullable Object> settings =
        new ArrayList<>(
            Arrays.asList(
                feed.key(),
                feed.published(),
                feed.updated(),
                feed.ignoreChanges(),
                feed.timezone(),
                feed.dateFormat(),
                layout.encoding(),
                layout.delimiter(),
                layout.quote(),
                layout.shortRows(),
                feed.decimalMark(),
                feed.items(),
                feed.next()));
    Map<String, @Nullable Object> defaults = later(FileLayout.DEFAULT);
    later(layout)
        .forEach(
            (name, value) -> {
              if (!Objects.equals(value, defaults.get(name))) {
                settings.add(name + "=" + value);
              }
            });
    if (feed.changes().isSnapshot() || !feed.changes().deleteWhen().isEmpty()) {
      settings.add(List.of(feed.changes().mode(), feed.changes().deleteWhen()));
    }
    ApiSettings.Paginate paginate = feed.api().paginate();
    if (paginate != null) {
      settings.add(Arrays.asList(paginate.style(), paginate.param(), paginate.cursor()));
    }
    ApiSettings.Incremental incremental = feed.api().incremental();
    if (incremental != null) {
      settings.add(
          Arrays.asList(
              "incremental", incremental.field(), incremental.param(), incremental.format()));
    }
    if (feed.plainText()) {
      settings.add("plain_text");
    }
    return settings;
  }

  private static Map<String, @Nullable Object> later(FileLayout layout) {
    Map<String, @Nullable Object> settings = new TreeMap<>();
    settings.put("format", layout.format());
    settings.put("escape", layout.escape());
    settings.put("header", layout.header());
    settings.put("columns", layout.columns());
    settings.put("skip_footer", layout.skipFooter());
    settings.put("null_values", layout.nullValues());
    settings.put("sheet", layout.sheet());
    settings.put("member", layout.member());
    settings.put("folder_fields", layout.folderFields());
    return settings;
  }

  private static Map<String, Object> headers(Feed feed) {
    Map<String, Object> headers = new TreeMap<>();
    for (Map.Entry<String, String> header : feed.headers().entrySet()) {
      String value = header.getValue();
      headers.put(
          header.getKey(),
          Secrets.isHarmlessHeader(header.getKey()) ? value : Variables.names(value));
    }
    return headers;
  }

  private static @Nullable List<Object> terms(@Nullable Contract contract) {
    if (contract == null) {
      return null;
    }
    List<Object> terms = new ArrayList<>(contract.fields());
    terms.add(contract.version());
    terms.add(contract.newFields());
    terms.add(contract.badEntries());
    terms.add(contract.minEntries());
    terms.add(new TreeMap<>(contract.changelog()));
    return terms;
  }
}
