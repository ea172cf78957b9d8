package io.feedberg.source.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.feedberg.config.Feed;
import io.feedberg.config.Secrets;
import io.feedberg.source.Download;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.GZIPOutputStream;

/** A made-up network on loopback: one address counts as public, and only listed names resolve. */
final class Internet implements AutoCloseable {
  static final String PUBLIC = "127.0.0.1";
  static final String PRIVATE = "127.0.0.2";

  final Map<String, String> names =
      new ConcurrentHashMap<>(Map.of(PUBLIC, PUBLIC, PRIVATE, PRIVATE));
  final Map<String, String> environment = new HashMap<>();
  Duration patience = Duration.ofSeconds(20);
  private HttpFetcher web;

  synchronized HttpFetcher web() {
    if (web == null) {
      Network network =
          new Network(this::resolve, address -> address.getHostAddress().equals(PUBLIC), patience);
      web = new HttpFetcher(network, environment, Clock.systemUTC(), Runnable::run);
    }
    return web;
  }

  private InetAddress[] resolve(String host) throws UnknownHostException {
    if (!names.containsKey(host)) {
      throw new UnknownHostException(host);
    }
    String[] literals = names.get(host).split(",", -1);
    InetAddress[] addresses = new InetAddress[literals.length];
    for (int i = 0; i < literals.length; i++) {
      addresses[i] = InetAddress.getByName(literals[i]);
    }
    return addresses;
  }

  Download fetch(Feed feed) {
    return web().fetch(feed, Address.of(feed, feed.source(), environment));
  }

  String text(Feed feed) {
    try (Download download = fetch(feed)) {
      return text(download);
    }
  }

  String text(String url) {
    return text(Feed.from(url).build());
  }

  static String text(Download download) {
    try (InputStream body = download.payload(Secrets.NONE).body().open()) {
      return new String(body.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static byte[] gzip(byte[] plain) throws IOException {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(compressed)) {
      out.write(plain);
    }
    return compressed.toByteArray();
  }

  @Override
  public void close() {
    web().close();
  }
}
