package io.feedberg.cli;

import io.feedberg.config.ConfigException;
import io.prometheus.metrics.exporter.pushgateway.Format;
import io.prometheus.metrics.exporter.pushgateway.PushGateway;
import io.prometheus.metrics.exporter.pushgateway.Scheme;
import io.prometheus.metrics.model.registry.MultiCollector;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A Prometheus Pushgateway, which keeps one group of metrics for each table. */
record Pushgateway(URI address) {
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  static Pushgateway at(String url) {
    try {
      URI address = new URI(url.replaceFirst("/+$", "")).parseServerAuthority();
      if (address.getHost() != null && url.matches("https?://[^?#]+")) {
        return new Pushgateway(address);
      }
      throw new URISyntaxException("", "not a web address");
    } catch (URISyntaxException e) {
      // The cause would show a password in the URL.
      throw new ConfigException("--pushgateway is a URL such as http://pushgateway:9091");
    }
  }

  /**
   * PUT replaces the whole group, so feeds that have recovered leave it. POST replaces only the
   * gauges that it names, so the last success outlives a failed run.
   */
  void push(Gauges gauges, @Nullable Instant succeededAt) throws IOException {
    PushGateway gateway = client(gauges.table());
    MultiCollector metrics = () -> gauges.snapshots(succeededAt);
    if (succeededAt != null) {
      gateway.push(metrics);
    } else {
      gateway.pushAdd(metrics);
    }
  }

  private PushGateway client(String table) {
    String port = address.getPort() < 0 ? "" : ":" + address.getPort();
    PushGateway.Builder client =
        PushGateway.builder()
            .scheme(Scheme.fromString(address.getScheme()))
            .address(address.getHost() + port + address.getRawPath())
            .job("feedberg")
            .groupingKey("table", table)
            .format(Format.PROMETHEUS_TEXT)
            .connectionTimeout(PATIENCE)
            .readTimeout(PATIENCE)
            .connectionFactory(Pushgateway::withoutRedirects);
    if (address.getUserInfo() != null) {
      String[] login = address.getUserInfo().split(":", 2);
      client.basicAuth(login[0], login.length == 1 ? "" : login[1]);
    }
    return client.build();
  }

  /** A redirected POST becomes a GET, whose success would hide that nothing was pushed. */
  private static HttpURLConnection withoutRedirects(URL url) throws IOException {
    HttpURLConnection connection = (HttpURLConnection) url.openConnection();
    connection.setInstanceFollowRedirects(false);
    return connection;
  }
}
