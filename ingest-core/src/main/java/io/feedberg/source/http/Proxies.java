package io.feedberg.source.http;

import io.feedberg.config.FeedException;
import java.util.Locale;
import java.util.Map;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.net.InetAddressUtils;
import org.jspecify.annotations.Nullable;

/** Reads {@code http_proxy}, {@code https_proxy} and {@code no_proxy}, in either case. */
final class Proxies {
  private final String http;
  private final String https;
  private final String exceptions;

  Proxies(Map<String, String> environment) {
    http = variable(environment, "http_proxy");
    https = variable(environment, "https_proxy");
    exceptions = variable(environment, "no_proxy").toLowerCase(Locale.ROOT);
  }

  /** The proxy for an origin, or null to connect directly. */
  @Nullable Url forOrigin(HttpHost origin) {
    String proxy = origin.getSchemeName().equals("https") ? https : http;
    if (proxy.isEmpty() || isThisMachine(origin.getHostName()) || isExcepted(origin)) {
      return null;
    }
    try {
      return Url.parse(proxy.contains("://") ? proxy : "http://" + proxy);
    } catch (FeedException e) {
      throw new FeedException(origin.getSchemeName() + "_proxy is not an http(s) URL", e);
    }
  }

  /** Through a proxy, these would mean the proxy's machine. */
  private static boolean isThisMachine(String host) {
    return host.equals("localhost") || host.equals("::1") || inBlock(host, "127.0.0.0/8");
  }

  private boolean isExcepted(HttpHost origin) {
    String host = "." + origin.getHostName();
    int standardPort = origin.getSchemeName().equals("https") ? 443 : 80;
    String hostAndPort = host + ":" + (origin.getPort() < 0 ? standardPort : origin.getPort());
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
