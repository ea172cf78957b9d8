package io.feedberg.config;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/**
 * A PEM file of certificate authorities, to be trusted beside the JVM's own.
 *
 * <p>They go into the JVM's default trust store. Nothing else reaches the clients that each cloud's
 * library makes for itself, such as those that log in.
 */
public record CaFile(Path path) {
  public static final String PROPERTY = "tls.ca-file";

  private static final Set<CaFile> TRUSTED = new HashSet<>();

  /** The file that catalog properties name, if any. */
  public static Optional<CaFile> of(Map<String, String> properties) {
    return Optional.ofNullable(properties.get(PROPERTY)).map(path -> new CaFile(Path.of(path)));
  }

  /**
   * Reads the file.
   *
   * @throws ConfigException if it cannot be read, or holds no certificate
   */
  public List<Certificate> certificates() {
    try (InputStream pem = Files.newInputStream(path)) {
      List<Certificate> all =
          List.copyOf(CertificateFactory.getInstance("X.509").generateCertificates(pem));
      if (all.isEmpty()) {
        throw new CertificateException("it is empty");
      }
      return all;
    } catch (IOException e) {
      throw new ConfigException("cannot read the CA file " + Causes.oneLine(e), e);
    } catch (CertificateException e) {
      throw new ConfigException("the CA file " + path + " is not a PEM file of certificates", e);
    }
  }

  /** From now on, every new TLS client of this process trusts the file's authorities. */
  public void trust() {
    synchronized (TRUSTED) {
      if (!TRUSTED.contains(this)) {
        try {
          makeDefault(withTheDefaults(certificates()));
        } catch (GeneralSecurityException | IOException e) {
          throw new ConfigException("cannot trust " + path + ": " + Causes.oneLine(e), e);
        }
        TRUSTED.add(this);
      }
    }
  }

  private static KeyStore withTheDefaults(List<Certificate> added)
      throws GeneralSecurityException, IOException {
    TrustManagerFactory defaults =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    defaults.init((KeyStore) null);
    List<Certificate> all = new ArrayList<>(added);
    all.addAll(List.of(((X509TrustManager) defaults.getTrustManagers()[0]).getAcceptedIssuers()));

    // Unlike PKCS12, this format can be read without a password.
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    for (Certificate certificate : all) {
      store.setCertificateEntry("ca-" + store.size(), certificate);
    }
    return store;
  }

  private static void makeDefault(KeyStore store) throws GeneralSecurityException, IOException {
    Path file = Files.createTempFile("feedberg-trust", ".jks");
    file.toFile().deleteOnExit();
    try (OutputStream out = Files.newOutputStream(file)) {
      store.store(out, new char[0]);
    }
    System.setProperty("javax.net.ssl.trustStore", file.toString());
    System.setProperty("javax.net.ssl.trustStoreType", store.getType());
    System.clearProperty("javax.net.ssl.trustStorePassword");

    // The default context may exist already. One that has a client's key is left as it is.
    if (System.getProperty("javax.net.ssl.keyStore") == null) {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, null, null);
      SSLContext.setDefault(context);
    }
  }
}
