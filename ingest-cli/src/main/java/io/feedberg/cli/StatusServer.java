package io.feedberg.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.feedberg.config.Causes;
import io.feedberg.config.ConfigException;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves a {@link WatchStatus}, read-only. */
final class StatusServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(StatusServer.class);
  private static final Pattern ADDRESS = Pattern.compile("(?:(.*):)?(\\d{1,5})");
  private static final Pattern LOCAL_HOST =
      Pattern.compile("(?i)(localhost|[\\d.]+|\\[[\\da-f:]+])(:\\d+)?");
  private static final String TEXT = "text/plain; charset=utf-8";
  private static final int THREADS = 8;

  private record Answer(int status, String type, String body) {
    static Answer text(int status, String line) {
      return new Answer(status, TEXT, line + "\n");
    }
  }

  private final WatchStatus status;
  private final HttpServer server;
  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);

  /** Readers of a slow report must leave threads for the health check. */
  private final Semaphore reportReaders = new Semaphore(THREADS / 2);

  StatusServer(String address, WatchStatus status) {
    this.status = status;
    // Otherwise a client that stalls keeps its thread forever.
    System.setProperty("sun.net.httpserver.maxReqTime", "10");
    System.setProperty("sun.net.httpserver.maxRspTime", "300");
    try {
      server = HttpServer.create(parse(address), 0);
    } catch (IOException e) {
      throw new ConfigException("cannot listen on " + address + ": " + Causes.oneLine(e), e);
    }
    server.createContext("/", this::serve);
    server.setExecutor(threads);
    server.start();
  }

  private static InetSocketAddress parse(String address) throws UnknownHostException {
    Matcher parts = ADDRESS.matcher(address);
    if (!parts.matches() || Integer.parseInt(parts.group(2)) > 0xFFFF) {
      throw new ConfigException("--listen is PORT or HOST:PORT, not '" + address + "'");
    }
    String host = parts.group(1);
    return new InetSocketAddress(
        host == null || host.isEmpty()
            ? InetAddress.getLoopbackAddress()
            : InetAddress.getAllByName(host)[0],
        Integer.parseInt(parts.group(2)));
  }

  String url() {
    String host = server.getAddress().getAddress().getHostAddress();
    return "http://%s:%s/"
        .formatted(host.contains(":") ? "[" + host + "]" : host, server.getAddress().getPort());
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      Answer answer = answer(exchange);
      exchange.getResponseHeaders().set("Content-Type", answer.type());
      exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
      exchange.getResponseHeaders().set("Allow", "GET, HEAD");
      if (exchange.getRequestMethod().equals("HEAD")) {
        exchange.sendResponseHeaders(answer.status(), -1);
      } else {
        byte[] body = answer.body().getBytes(UTF_8);
        exchange.sendResponseHeaders(answer.status(), body.length);
        exchange.getResponseBody().write(body);
      }
    }
  }

  private Answer answer(HttpExchange exchange) throws IOException {
    if (!List.of("GET", "HEAD").contains(exchange.getRequestMethod())) {
      return Answer.text(405, "read-only");
    } else if (isForAnotherSite(exchange.getRequestHeaders().getFirst("Host"))) {
      return Answer.text(403, "ask for localhost");
    }
    return switch (exchange.getRequestURI().getPath()) {
      case "/healthz" ->
          status.isStuck() ? Answer.text(503, "a run is stuck") : Answer.text(200, "ok");
      case "/metrics" ->
          new Answer(
              200, PrometheusTextFormatWriter.CONTENT_TYPE, new String(status.metrics(), UTF_8));
      case "/", "/report" -> report();
      default -> Answer.text(404, "there are /, /metrics and /healthz");
    };
  }

  /** A web page could otherwise read the report, by pointing its own host name at loopback. */
  private boolean isForAnotherSite(@Nullable String host) {
    return server.getAddress().getAddress().isLoopbackAddress()
        && host != null
        && !LOCAL_HOST.matcher(host).matches();
  }

  private Answer report() {
    if (!reportReaders.tryAcquire()) {
      return Answer.text(503, "the report is being made; try again");
    }
    try {
      return new Answer(200, "text/html; charset=utf-8", status.report());
    } catch (RuntimeException e) {
      LOG.warn("Cannot make the report: {}", Causes.oneLine(e));
      return Answer.text(503, "cannot read the tables; feedberg's log says why");
    } finally {
      reportReaders.release();
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
