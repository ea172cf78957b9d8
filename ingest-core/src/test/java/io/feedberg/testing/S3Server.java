package io.feedberg.testing;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.gaul.s3proxy.S3ProxyServlet;
import org.jclouds.ContextBuilder;
import org.jclouds.blobstore.BlobStore;
import org.jclouds.blobstore.BlobStoreContext;
import org.jclouds.blobstore.TransientApiMetadata;
import org.jclouds.blobstore.domain.StorageMetadata;
import org.jclouds.blobstore.options.ListContainerOptions;

/** S3Proxy with one bucket in memory. It checks signatures, and can be made to fail. */
public final class S3Server implements AutoCloseable {
  public static final String BUCKET = "lake";

  // Not the keys in the tests' environment, so that a client cannot get in by accident.
  public static final String ACCESS_KEY = "lake-access-key";
  public static final String SECRET_KEY = "lake-secret-key";

  private final BlobStoreContext context =
      ContextBuilder.newBuilder(new TransientApiMetadata()).build(BlobStoreContext.class);
  private final BlobStore store = context.getBlobStore();
  private final RequestLog log = new RequestLog();
  private final String bucket;
  private final LoopbackServer server;
  private LoopbackServer withoutOutages;
  private volatile Outage outage = Outage.NONE;

  private record Outage(int status, Predicate<String> requests) {
    static final Outage NONE = new Outage(0, request -> false);
  }

  private S3Server(String bucket) {
    this.bucket = bucket;
    store.createContainerInLocation(null, bucket);
    var servlet = new S3ProxyServlet(store, ACCESS_KEY, SECRET_KEY);
    server = new LoopbackServer(0, servlet, log, new OutageFilter());
  }

  public static S3Server start() {
    return new S3Server(BUCKET);
  }

  /** With the bucket that goes with a catalog's habits. */
  public static S3Server startFor(Set<Habit> habits) {
    return new S3Server(habits.contains(Habit.MANAGED_STORE) ? "6f1c--table-s3" : BUCKET);
  }

  /** Properties for a second address, at which no request is made to {@link #fail}. */
  synchronized Map<String, String> propertiesWithoutOutages() {
    if (withoutOutages == null) {
      withoutOutages = new LoopbackServer(0, new S3ProxyServlet(store, ACCESS_KEY, SECRET_KEY));
    }
    Map<String, String> properties = new HashMap<>(properties());
    properties.put("s3.endpoint", withoutOutages.uri());
    return properties;
  }

  public String endpoint() {
    return server.uri();
  }

  /** The {@code s3://} address of a key. */
  public String location(String key) {
    return "s3://" + bucket + "/" + key;
  }

  /** What S3FileIO needs to reach the bucket. */
  public Map<String, String> properties() {
    Map<String, String> properties = new HashMap<>(address());
    properties.putAll(keys());
    return Map.copyOf(properties);
  }

  Map<String, String> address() {
    return Map.ofEntries(
        Map.entry("s3.endpoint", endpoint()),
        Map.entry("s3.path-style-access", "true"),
        Map.entry("client.region", "us-east-1"),
        // S3Proxy cannot read the checksum that the AWS SDK appends to a chunked upload.
        Map.entry("s3.chunked-encoding-enabled", "false"));
  }

  Map<String, String> keys() {
    return Map.of("s3.access-key-id", ACCESS_KEY, "s3.secret-access-key", SECRET_KEY);
  }

  public void put(String key, byte[] content) {
    store.putBlob(bucket, store.blobBuilder(key).payload(content).build());
  }

  public void remove(String key) {
    store.removeBlob(bucket, key);
  }

  /** The key of every object in the bucket. */
  public List<String> objects() {
    var everything = ListContainerOptions.Builder.recursive().maxResults(Integer.MAX_VALUE);
    return store.list(bucket, everything).stream().map(StorageMetadata::getName).toList();
  }

  /** Every request so far, the catalog's included, such as {@code PUT /lake/a.parquet}. */
  public List<String> requests() {
    return log.lines();
  }

  /**
   * Answers matching requests with this status until {@link #recover}. The AWS SDK retries a 5xx
   * for some seconds, and gives up on a 403 at once.
   */
  public void fail(int status, Predicate<String> requests) {
    outage = new Outage(status, requests);
  }

  public void recover() {
    outage = Outage.NONE;
  }

  @Override
  public void close() {
    server.close();
    if (withoutOutages != null) {
      withoutOutages.close();
    }
    context.close();
  }

  private final class OutageFilter extends HttpFilter {
    @Override
    protected void doFilter(
        HttpServletRequest request, HttpServletResponse response, FilterChain chain)
        throws IOException, ServletException {
      Outage current = outage;
      if (current.requests().test(RequestLog.line(request))) {
        request.getInputStream().transferTo(OutputStream.nullOutputStream());
        response.setStatus(current.status());
        response.getWriter().write("<Error><Message>Failed on purpose</Message></Error>");
      } else {
        chain.doFilter(request, response);
      }
    }
  }
}
