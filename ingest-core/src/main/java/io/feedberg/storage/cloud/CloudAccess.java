package io.feedberg.storage.cloud;

import io.feedberg.config.CaFile;
import io.feedberg.config.Cloud;
import io.feedberg.config.Proxies;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Gives each cloud's library the CA file and the proxy variables, in the way that it takes them.
 */
public final class CloudAccess {
  private static final String S3_PROXY = "http-client.proxy-endpoint";

  private CloudAccess() {}

  /** Comes before a cloud's first request in each process, also in a Spark executor. */
  public static void prepare(Cloud cloud, Map<String, String> properties) {
    CaFile.of(properties).ifPresent(CaFile::trust);
    if (cloud == Cloud.GCS) {
      require(cloud, "com.google.cloud.storage.Storage", "iceberg-gcp");
      VariableProxySelector.install();
    } else if (cloud == Cloud.AZURE) {
      require(cloud, "com.azure.storage.file.datalake.DataLakeFileClient", "iceberg-azure");
      VariableProxySelector.install();
    }
  }

  /** The command brings both libraries. A program or a Spark cluster adds the one that it needs. */
  private static void require(Cloud cloud, String client, String module) {
    try {
      Class.forName(client, false, CloudAccess.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(
          "%s needs org.apache.iceberg:%s and %s-bundle on the class path"
              .formatted(cloud.title(), module, module));
    }
  }

  /** On its own, the AWS SDK would use {@code http_proxy} for any endpoint, even on loopback. */
  public static Map<String, String> withS3Proxy(Map<String, String> properties) {
    Proxies proxies = new Proxies(System.getenv());
    if (proxies.isEmpty() || properties.containsKey(S3_PROXY)) {
      return properties;
    }
    Map<String, String> all = new HashMap<>(properties);
    Proxies.Proxy proxy = proxies.forUrl(s3Endpoint(properties));
    if (proxy == null) {
      all.putIfAbsent("http-client.proxy-use-environment-variable-values", "false");
    } else {
      all.put(S3_PROXY, proxy.origin().toURI());
    }
    return all;
  }

  private static URI s3Endpoint(Map<String, String> properties) {
    String region = properties.getOrDefault("client.region", System.getenv("AWS_REGION"));
    return URI.create(
        Stream.of(
                properties.get("s3.endpoint"),
                System.getenv("AWS_ENDPOINT_URL_S3"),
                System.getenv("AWS_ENDPOINT_URL"))
            .filter(endpoint -> endpoint != null && !endpoint.isBlank())
            .findFirst()
            .orElse("https://s3." + (region == null ? "" : region + ".") + "amazonaws.com"));
  }
}
