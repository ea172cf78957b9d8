package io.feedberg.alert;

import io.feedberg.config.CatalogSettings;
import io.feedberg.config.Webhook;
import io.feedberg.run.RunRecord;
import io.feedberg.source.http.JsonPost;
import io.feedberg.storage.Background;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells webhooks of runs. Whatever goes wrong with that is a warning, and never fails a run. */
public final class Notifier {
  private static final Logger LOG = LoggerFactory.getLogger(Notifier.class);
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  private final Map<Webhook, URI> webhooks = new LinkedHashMap<>();
  private final Map<String, String> environment;

  /**
   * Checks the addresses.
   *
   * @throws io.feedberg.config.ConfigException if one is wrong
   */
  public Notifier(List<Webhook> webhooks, Map<String, String> environment) {
    webhooks.forEach(webhook -> this.webhooks.put(webhook, webhook.address(environment)));
    this.environment = environment;
  }

  /** Stores the run's events beside its tables, and starts to send each webhook one message. */
  public CompletableFuture<?> tell(RunRecord run, Collection<CatalogSettings> tables) {
    List<CompletableFuture<?>> sending = new ArrayList<>();
    for (Webhook webhook : webhooks.keySet()) {
      List<Dispatch> parts = new ArrayList<>();
      for (CatalogSettings table : tables) {
        Dispatch part = new Dispatch(table, webhook, environment);
        part.prepare(run.tables().getOrDefault(table.table(), run));
        if (!part.events().isEmpty()) {
          parts.add(part);
        }
      }
      if (!parts.isEmpty()) {
        sending.add(Background.start("feedberg-webhook", () -> send(webhook, parts)));
      }
    }
    return CompletableFuture.allOf(sending.toArray(CompletableFuture<?>[]::new));
  }

  private Optional<String> send(Webhook webhook, List<Dispatch> parts) {
    Optional<String> failure =
        post(webhook, Message.of(parts.stream().flatMap(part -> part.events().stream()).toList()));
    failure.ifPresent(
        why -> LOG.warn("Cannot notify {}: {}; a later run tries again", webhook, why));
    parts.forEach(failure.isEmpty() ? Dispatch::delivered : Dispatch::failed);
    return failure;
  }

  /** Sends a test message, and returns why that failed, if it did. */
  public Optional<String> test(Webhook webhook) {
    return post(webhook, Message.test());
  }

  private Optional<String> post(Webhook webhook, String json) {
    return JsonPost.send(
        Objects.requireNonNull(webhooks.get(webhook)), json, environment, PATIENCE);
  }
}
