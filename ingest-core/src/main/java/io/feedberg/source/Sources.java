package io.feedberg.source;

import io.feedberg.config.CaFile;
import io.feedberg.config.Cloud;
import io.feedberg.config.ConfigException;
import io.feedberg.config.Feed;
import io.feedberg.config.FeedException;
import io.feedberg.config.Variables;
import io.feedberg.source.file.CloudFiles;
import io.feedberg.source.file.LocalFiles;
import io.feedberg.source.file.Pipe;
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
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds what a feed's source stands for. Each kind's client is made when it is first needed. */
public final class Sources implements AutoCloseable {
  private final Map<String, String> environment;
  private final Map<String, String> storage;
  private final InputStream standardInput;
  private final HttpFetcher web;
  private final Map<String, Pipe> pipes = new ConcurrentHashMap<>();
  private final Map<Cloud, CloudFiles> clouds = new ConcurrentHashMap<>();

  public Sources(
      Map<String, String> environment,
      Map<String, String> storage,
      InputStream standardInput,
      Clock clock,
      Waiting waiting) {
    this.standardInput = standardInput;
    this.environment = environment;
    this.storage = storage;
    CaFile.of(storage).ifPresent(CaFile::trust);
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
    Optional<Cloud> cloud = Cloud.of(source);
    if (cloud.isPresent()) {
      return files(cloud.get()).locate(source);
    }
    if (source.startsWith("file:/")) {
      return LocalFiles.locate(Path.of(URI.create(source.replace(" ", "%20"))).toString());
    }
    if (source.contains("://")) {
      throw new FeedException(
          "a source is a file, a folder, an http(s) URL, or a path in " + Cloud.SCHEMES);
    }
    return isPipe(source)
        ? new Location.OneFile(pipes.computeIfAbsent(source, name -> new Pipe(name, standardInput)))
        : LocalFiles.locate(source);
  }

  /** A file that was listed elsewhere, as it was then. It is not a ZIP file's member. */
  public SourceFile reopen(ListedFile file) {
    return Cloud.of(file.source())
        .map(cloud -> files(cloud).reopen(file))
        .orElseGet(() -> LocalFiles.reopen(file));
  }

  private CloudFiles files(Cloud cloud) {
    return clouds.computeIfAbsent(cloud, kind -> new CloudFiles(kind, storage));
  }

  private static boolean isPipe(String source) {
    File file = new File(source);
    return source.equals(Pipe.STANDARD_INPUT)
        || (file.exists() && !file.isFile() && !file.isDirectory());
  }

  @Override
  public void close() {
    web.close();
    pipes.values().forEach(Pipe::close);
    clouds.values().forEach(CloudFiles::close);
  }
}
