package io.feedberg.config;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Map;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.net.InetAddressUtils;
import org.jspecify.annotations.Nullable;

/** Reads {@code http_proxy}, {@code https_proxy} and {@code no_proxy}, in either case. */
public final class Proxies {
  /** A proxy's address, and its login if it has one. */
  public record Proxy(HttpHost origin, @Nullable String user, String password) {
    @Override
    public String toString() {
      return origin.toURI();
    }
  }

  private final String http;
  private final String https;
  private final String exceptions;

  public Proxies(Map<String, String> environment) {
    http = variable(environment, "http_proxy");
    https = variable(environment, "https_proxy");
    exceptions = variable(environment, "no_proxy").toLowerCase(Locale.ROOT);
  }

  public boolean isEmpty() {
    return http.isEmpty() && https.isEmpty();
  }

  /** The proxy for a URL, or null to connect directly. */
  public @Nullable Proxy forUrl(URI url) {
    return isEmpty() ? null : forOrigin(HttpHost.create(url));
  }

  /** The proxy for an origin, or null to connect directly. */
  public @Nullable Proxy forOrigin(HttpHost origin) {
    String proxy = origin.getSchemeName().equals("https") ? https : http;
    if (proxy.isEmpty() || isThisMachine(origin.getHostName()) || isExcepted(origin)) {
      return null;
    }
    try {
      return parse(proxy.contains("://") ? proxy : "http://" + proxy);
    } catch (URISyntaxException | IllegalArgumentException e) {
      // The cause could show a password.
      throw new FeedException(origin.getSchemeName() + "_proxy is not an http(s) URL");
    }
  }

  private static Proxy parse(String text) throws URISyntaxException {
    TypedUrl url = TypedUrl.parse(text);
    if (url == null || !url.isWeb()) {
      throw new URISyntaxException("", "not a web address");
    }
    HttpHost origin = HttpHost.create(url.scheme() + "://" + url.host());
    String[] login = url.userInfo().split(":", 2);
    return new Proxy(
        new HttpHost(url.scheme(), origin.getHostName(), port(origin)),
        login[0].isEmpty() ? null : TypedUrl.decoded(login[0]),
        login.length == 1 ? "" : TypedUrl.decoded(login[1]));
  }

  private static int port(HttpHost origin) {
    int standardPort = origin.getSchemeName().equals("https") ? 443 : 80;
    return origin.getPort() < 0 ? standardPort : origin.getPort();
  }

  /** Through a proxy, these would mean the proxy's machine. */
  private static boolean isThisMachine(String host) {
    return host.equals("localhost") || host.equals("::1") || inBlock(host, "127.0.0.0/8");
  }

  private boolean isExcepted(HttpHost origin) {
    String host = "." + origin.getHostName().toLowerCase(Locale.ROOT);
    String hostAndPort = host + ":" + port(origin);
    for (String entry : exceptions.replace(' ', ',').split(",", -1)) {
      String name = entry.replace("*", "").replace("[", "").replace("]", "");
      String suffix = name.startsWith(".") ? name : "." + name;
      if (entry.equals("*")
          || (!name.isEmpty() && (host.endsWith(suffix) || hostAndPort.endsWith(suffix)))
          || inBlock(origin.getHostName(), entry)) {
        return true;
      }
    }
    return false;
  }

  private static boolean inBlock(String host, String block) {
    String[] parts = block.split("/", -1);
    if (parts.length != 2 || !InetAddressUtils.isIPv4(host) || !InetAddressUtils.isIPv4(parts[0])) {
      return false;
    }
    try {
      return (number(host) ^ number(parts[0])) >>> (32 - Integer.parseInt(parts[1])) == 0;
    } catch (NumberFormatException e) {
      throw new FeedException("no_proxy has a block that is not valid: " + block, e);
    }
  }

  private static long number(String ipv4) {
    long number = 0;
    for (String part : ipv4.split("\\.", -1)) {
      number = (number << 8) | Integer.parseInt(part);
    }
    return number;
  }

  private static String variable(Map<String, String> environment, String name) {
    return environment
        .getOrDefault(name, environment.getOrDefault(name.toUpperCase(Locale.ROOT), ""))
        .strip();
  }
}
