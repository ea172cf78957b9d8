package io.feedberg.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * A company's proxy: it ends each TLS tunnel itself, with a certificate for {@code *.lake.test}
 * that only its own CA file vouches for, and passes the requests on to servers on loopback.
 */
public final class InterceptingProxy implements AutoCloseable {
  private static final String PASSWORD = "changeit";

  private final Map<String, Integer> ports = new ConcurrentHashMap<>();
  private final Set<String> reached = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final ServerSocket server = new ServerSocket(0, 64, InetAddress.getLoopbackAddress());
  private final SSLContext tls = SSLContext.getInstance("TLS");

  /** Writes its certificate to the CA file. */
  public InterceptingProxy(Path caFile) throws Exception {
    KeyStore keys = newKey(caFile.resolveSibling("proxy.p12"));
    String pem = Base64.getMimeEncoder().encodeToString(keys.getCertificate("mykey").getEncoded());
    Files.writeString(
        caFile, "-----BEGIN CERTIFICATE-----\n" + pem + "\n-----END CERTIFICATE-----\n");
    KeyManagerFactory managers = KeyManagerFactory.getInstance("PKIX");
    managers.init(keys, PASSWORD.toCharArray());
    tls.init(managers.getKeyManagers(), null, null);
    inBackground(this::accept);
  }

  private static KeyStore newKey(Path file) throws Exception {
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    List<String> command =
        new ArrayList<>(List.of(keytool, "-keystore", file.toString(), "-storepass", PASSWORD));
    command.addAll(
        List.of("-genkeypair -keyalg EC -dname CN=proxy -ext san=dns:*.lake.test".split(" ")));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    return KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
  }

  public String url() {
    return "http://127.0.0.1:" + server.getLocalPort();
  }

  /** Gives a server on loopback an https address that only this proxy can reach. */
  public String expose(String name, String loopbackUrl) {
    ports.put(name + ".lake.test", URI.create(loopbackUrl).getPort());
    return "https://" + name + ".lake.test";
  }

  /** The hosts that a tunnel was asked for. */
  public Set<String> reached() {
    return Set.copyOf(reached);
  }

  private Void accept() throws IOException {
    while (true) {
      Socket client = server.accept();
      inBackground(() -> tunnel(client));
    }
  }

  private long tunnel(Socket client) throws IOException {
    var request = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
    String host =
        request.lines().takeWhile(line -> !line.isEmpty()).toList().get(0).split("[ :]", -1)[1];
    reached.add(host);
    try (client;
        Socket origin = new Socket(InetAddress.getLoopbackAddress(), ports.get(host))) {
      client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(UTF_8));
      Socket secure = tls.getSocketFactory().createSocket(client, null, true);
      inBackground(
          () -> {
            try (secure) {
              return origin.getInputStream().transferTo(secure.getOutputStream());
            }
          });
      return secure.getInputStream().transferTo(origin.getOutputStream());
    }
  }

  /** Each task ends with an exception when its socket is closed. */
  private void inBackground(Callable<?> task) {
    var unused = threads.submit(task);
  }

  @Override
  public void close() throws IOException {
    server.close();
    threads.shutdownNow();
  }
}
