package io.feedberg.source;

import io.feedberg.config.ConfigException;
import io.feedberg.config.Feed;
import io.feedberg.config.FeedException;
import io.feedberg.config.Variables;
import io.feedberg.source.file.LocalFiles;
import io.feedberg.source.file.Pipe;
import io.feedberg.source.file.S3Files;
import io.feedberg.source.http.Address;
import io.feedberg.source.http.HttpFetcher;
import io.feedberg.source.http.Network;
import io.feedberg.source.http.Url;
import io.feedberg.source.http.Waiting;
import java.io.File;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds what a feed's source stands for. Each kind's client is made when it is first needed. */
public final class Sources implements AutoCloseable {
  private final Map<String, String> environment;
  private final Map<String, String> storage;
  private final InputStream standardInput;
  private final HttpFetcher web;
  private final Map<String, Pipe> pipes = new ConcurrentHashMap<>();
  private @Nullable S3Files s3;

  public Sources(
      Map<String, String> environment,
      Map<String, String> storage,
      InputStream standardInput,
      Clock clock,
      Waiting waiting) {
    this.standardInput = standardInput;
    this.environment = environment;
    this.storage = storage;
    this.web = new HttpFetcher(Network.real(), environment, clock, waiting);
  }

  /** The host that a feed is fetched from; null for any source but a valid URL. */
  public static @Nullable String host(Feed feed, Map<String, String> environment) {
    try {
      String source = Variables.expand(feed.source(), environment);
      return Url.isHttp(source) ? Url.parse(source).host() : null;
    } catch (FeedException | ConfigException e) {
      // Locating the source will report it.
      return null;
    }
  }

  public HttpFetcher web() {
    return web;
  }

  /**
   * Looks a source up, without reading it.
   *
   * @throws FeedException if it is not valid, or there is no such file
   */
  public Location locate(Feed feed) {
    String source = Variables.expand(feed.source(), environment);
    if (Url.isHttp(source)) {
      return Address.of(feed, source, environment);
    }
    if (source.startsWith(S3Files.SCHEME)) {
      return s3().locate(source);
    }
    if (source.startsWith("file:/")) {
      return LocalFiles.locate(Path.of(URI.create(source.replace(" ", "%20"))).toString());
    }
    if (source.contains("://")) {
      throw new FeedException("a source is an http(s) URL, an s3:// path, a file or a folder");
    }
    return isPipe(source)
        ? new Location.OneFile(pipes.computeIfAbsent(source, name -> new Pipe(name, standardInput)))
        : LocalFiles.locate(source);
  }

  private static boolean isPipe(String source) {
    File file = new File(source);
    return source.equals(Pipe.STANDARD_INPUT)
        || (file.exists() && !file.isFile() && !file.isDirectory());
  }

  private synchronized S3Files s3() {
    if (s3 == null) {
      s3 = new S3Files(storage);
    }
    return s3;
  }

  @Override
  public synchronized void close() {
    web.close();
    pipes.values().forEach(Pipe::close);
    if (s3 != null) {
      s3.close();
    }
  }
}
