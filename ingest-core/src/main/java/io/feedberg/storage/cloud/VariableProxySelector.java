package io.feedberg.storage.cloud;

import io.feedberg.config.Proxies;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.util.List;
import org.apache.hc.core5.http.HttpHost;

/** The proxy variables for the JDK's own HTTP clients, which Google's and Azure's libraries use. */
final class VariableProxySelector extends ProxySelector {
  private final Proxies proxies;
  private final ProxySelector fallback;

  private VariableProxySelector(Proxies proxies, ProxySelector fallback) {
    this.proxies = proxies;
    this.fallback = fallback;
  }

  static synchronized void install() {
    Proxies proxies = new Proxies(System.getenv());
    if (!proxies.isEmpty() && !(getDefault() instanceof VariableProxySelector)) {
      setDefault(new VariableProxySelector(proxies, getDefault()));
    }
  }

  @Override
  public List<Proxy> select(URI url) {
    Proxies.Proxy proxy = url.getScheme().startsWith("http") ? proxies.forUrl(url) : null;
    if (proxy == null) {
      return fallback.select(url);
    }
    HttpHost origin = proxy.origin();
    return List.of(
        new Proxy(Proxy.Type.HTTP, new InetSocketAddress(origin.getHostName(), origin.getPort())));
  }

  @Override
  public void connectFailed(URI url, SocketAddress proxy, IOException failure) {
    fallback.connectFailed(url, proxy, failure);
  }
}
