package io.feedberg.source.http;

import io.feedberg.config.FeedException;
import io.feedberg.config.Proxies;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hc.client5.http.DnsResolver;
import org.apache.hc.client5.http.auth.AuthScope;
import org.apache.hc.client5.http.auth.UsernamePasswordCredentials;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.auth.BasicCredentialsProvider;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.DefaultHttpClientConnectionOperator;
import org.apache.hc.client5.http.impl.io.ManagedHttpClientConnectionFactory;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManager;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.client5.http.ssl.TlsSocketStrategy;
import org.apache.hc.core5.http.EndpointDetails;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.pool.PoolConcurrencyPolicy;
import org.apache.hc.core5.pool.PoolReusePolicy;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the HTTP client for an address, and so guards the operator's network.
 *
 * <p>An address from a public host goes to a client that checks the very addresses it is about to
 * dial, so a name cannot resolve one way for the check and another for the connection. That client
 * has a pool of its own, so it never inherits a connection that nobody checked.
 */
final class Clients implements AutoCloseable {
  private static final int POOLED_CONNECTIONS = 512;
  private static final Timeout CONNECT_TIMEOUT = Timeout.ofSeconds(10);

  private final Network network;
  private final Proxies proxies;
  private final Map<String, CloseableHttpClient> clients = new ConcurrentHashMap<>();

  Clients(Network network, Proxies proxies) {
    this.network = network;
    this.proxies = proxies;
  }

  CloseableHttpClient trusting() {
    return clients.computeIfAbsent("trusting", key -> direct(network.names()));
  }

  /** For an origin that the operator has named. */
  CloseableHttpClient forOwn(HttpHost origin) {
    Proxies.Proxy proxy = proxies.forOrigin(origin);
    return proxy == null
        ? trusting()
        : clients.computeIfAbsent(origin.getSchemeName(), key -> through(proxy));
  }

  CloseableHttpClient forAddress(Address address) {
    Proxies.Proxy proxy = proxies.forOrigin(address.url().origin());
    if (proxy != null) {
      checkBeforeProxy(address);
      return forOwn(address.url().origin());
    }
    return address.publicSupplier() == null
        ? trusting()
        : clients.computeIfAbsent("guarded", key -> direct(this::publicAddresses));
  }

  /** How far to trust what an address answered, by the peer that the connection reached. */
  Referrer referrer(Address address, @Nullable EndpointDetails connection) {
    // A proxy does not say whom it reached.
    boolean ownNetwork =
        proxies.forOrigin(address.url().origin()) == null
            && connection != null
            && connection.getRemoteAddress() instanceof InetSocketAddress peer
            && !network.isPublic().test(peer.getAddress());
    return new Referrer(address, ownNetwork ? null : address.host());
  }

  private InetAddress[] publicAddresses(String host) throws UnknownHostException {
    InetAddress[] addresses = network.names().resolve(host);
    for (InetAddress address : addresses) {
      if (!network.isPublic().test(address)) {
        throw new FeedException(
            "refused to go from a public host to "
                + host
                + ", a private, loopback or link-local address");
      }
    }
    return addresses;
  }

  private void checkBeforeProxy(Address address) {
    String supplier = address.publicSupplier();
    if (supplier != null && !supplier.equals(address.host())) {
      try {
        publicAddresses(address.host());
      } catch (UnknownHostException e) {
        throw new FeedException(
            "refused to go from "
                + supplier
                + " to "
                + address.host()
                + " through the proxy: its name does not resolve here, so it may be private",
            e);
      }
    }
  }

  private static CloseableHttpClient direct(Network.Names names) {
    return HttpClients.createMinimal(pool(names));
  }

  private CloseableHttpClient through(Proxies.Proxy proxy) {
    BasicCredentialsProvider credentials = new BasicCredentialsProvider();
    if (proxy.user() != null) {
      credentials.setCredentials(
          new AuthScope(proxy.origin()),
          new UsernamePasswordCredentials(proxy.user(), proxy.password().toCharArray()));
    }
    return HttpClients.custom()
        .setConnectionManager(pool(network.names()))
        .setProxy(proxy.origin())
        .setDefaultCredentialsProvider(credentials)
        .setDefaultRequestConfig(RequestConfig.custom().setProtocolUpgradeEnabled(false).build())
        .disableAutomaticRetries()
        .disableRedirectHandling()
        .disableContentCompression()
        .disableCookieManagement()
        .build();
  }

  private static PoolingHttpClientConnectionManager pool(Network.Names names) {
    Http1Config boundedHeaders =
        Http1Config.custom().setMaxLineLength(64 << 10).setMaxHeaderCount(200).build();
    PoolingHttpClientConnectionManager pool =
        new PoolingHttpClientConnectionManager(
            new DefaultHttpClientConnectionOperator(
                socks -> new Socket(Proxy.NO_PROXY),
                null,
                new Resolver(names),
                scheme -> scheme.equals("https") ? tls() : null),
            PoolConcurrencyPolicy.STRICT,
            PoolReusePolicy.LIFO,
            TimeValue.NEG_ONE_MILLISECOND,
            ManagedHttpClientConnectionFactory.builder().http1Config(boundedHeaders).build());
    pool.setMaxTotal(POOLED_CONNECTIONS);
    pool.setDefaultMaxPerRoute(HttpFetcher.REQUESTS_PER_HOST);
    pool.setDefaultConnectionConfig(
        ConnectionConfig.custom().setConnectTimeout(CONNECT_TIMEOUT).build());
    return pool;
  }

  @Override
  public void close() {
    clients.values().forEach(client -> client.close(CloseMode.IMMEDIATE));
  }

  /** Setting up TLS reads the trust store, which is left until the first https URL. */
  private static TlsSocketStrategy tls() {
    return DefaultClientTlsStrategy.createSystemDefault();
  }

  private record Resolver(Network.Names names) implements DnsResolver {
    @Override
    public InetAddress[] resolve(String host) throws UnknownHostException {
      return names.resolve(host);
    }

    @Override
    public String resolveCanonicalHostname(String host) {
      return host;
    }
  }
}
