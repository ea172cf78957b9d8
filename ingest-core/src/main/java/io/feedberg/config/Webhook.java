package io.feedberg.config;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An item of the feeds file's {@code notify}.
 *
 * @param number its place in the list, by which messages name it, since its URL is a secret
 * @param url as it was typed, with its variables
 */
public record Webhook(int number, String url, Set<Webhook.Topic> events) {

  /** The kinds of event. */
  public enum Topic {
    FAILING,
    RECOVERED,
    DRIFT,
    SCHEMA,
    REJECTS
  }

  static List<Webhook> list(Yaml yaml) {
    List<Webhook> webhooks = new ArrayList<>();
    for (Yaml item : yaml.items()) {
      Map<String, Yaml> settings = item.settings(List.of("webhook", "events"));
      Yaml url = settings.get("webhook");
      if (url == null) {
        throw item.error("an item of notify is written `webhook: URL`");
      }
      Webhook webhook =
          new Webhook(
              webhooks.size() + 1, url.as(Variables::checked), topics(settings.get("events")));
      if (webhooks.stream().anyMatch(other -> other.url.equals(webhook.url))) {
        throw item.error("this webhook is listed twice; give one item all its `events`");
      }
      webhooks.add(webhook);
    }
    return List.copyOf(webhooks);
  }

  private static Set<Topic> topics(@Nullable Yaml yaml) {
    if (yaml == null) {
      return Set.of(Topic.values());
    }
    return (yaml.isScalar() ? List.of(yaml) : yaml.items())
        .stream().map(item -> item.choice(Topic.values())).collect(Collectors.toUnmodifiableSet());
  }

  /** What its state is stored under. A new value of its variable leaves this as it is. */
  public String id() {
    return Checksum.of(url);
  }

  /**
   * Where to post.
   *
   * @throws ConfigException if a variable is not set, or this is no URL
   */
  public URI address(Map<String, String> environment) {
    try {
      URI address = new URI(Variables.expand(url, environment).strip());
      if (address.getAuthority() != null && String.valueOf(address.getScheme()).matches("https?")) {
        return address;
      }
      throw new URISyntaxException("", "not a web address");
    } catch (URISyntaxException e) {
      // The cause would show the URL.
      throw new ConfigException(this + " of notify is not an http(s) URL");
    }
  }

  @Override
  public String toString() {
    return "webhook " + number;
  }
}
