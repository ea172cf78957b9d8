package io.feedberg.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.ByteString;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/** The part of Google Cloud Storage's JSON API that Iceberg uses, with one bucket in memory. */
public final class GcsServer implements AutoCloseable {
  private static final String BUCKET = "lake";
  private static final String TOKEN = "lake-token";
  private static final String OBJECTS = "/storage/v1/b/" + BUCKET + "/o";
  private static final Pattern BATCHED_DELETE = Pattern.compile("DELETE \\S*/o/([^?\\s]+)");
  private static final ObjectMapper JSON = new ObjectMapper();

  private record Blob(ByteString content, long generation, Instant created) {}

  private final Map<String, Blob> blobs = new ConcurrentSkipListMap<>();
  private final Map<String, ByteArrayOutputStream> uploads = new ConcurrentHashMap<>();
  private final AtomicLong generations = new AtomicLong();
  private final LoopbackServer server;

  public GcsServer() {
    this(0);
  }

  private GcsServer(int port) {
    server = new LoopbackServer(port, new Api());
  }

  /** Serves on a port until the process ends. */
  public static void main(String[] args) {
    Runtime.getRuntime()
        .addShutdownHook(new Thread(new GcsServer(Integer.parseInt(args[0]))::close));
  }

  public String endpoint() {
    return server.uri();
  }

  public String location(String key) {
    return "gs://" + BUCKET + "/" + key;
  }

  /** With a project and a token, the client does not look for a metadata server. */
  public Map<String, String> properties() {
    return Map.of(
        "gcs.service.host", endpoint(), "gcs.project-id", "test", "gcs.oauth2.token", TOKEN);
  }

  public void put(String key, byte[] content) {
    blobs.put(
        key, new Blob(ByteString.copyFrom(content), generations.incrementAndGet(), Instant.now()));
  }

  public List<String> objects() {
    return List.copyOf(blobs.keySet());
  }

  @Override
  public void close() {
    server.close();
  }

  private Map<String, String> describe(String key, Blob blob) {
    return Map.of(
        "bucket", BUCKET,
        "name", key,
        "size", String.valueOf(blob.content().size()),
        "generation", String.valueOf(blob.generation()),
        "timeCreated", blob.created().truncatedTo(ChronoUnit.MILLIS).toString());
  }

  private final class Api extends HttpServlet {
    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response)
        throws IOException {
      String path = request.getRequestURI();
      response.setContentType("application/json");
      if (path.startsWith("/session/")) {
        receive(decode(path.substring("/session/".length())), request, response);
      } else if (path.startsWith("/batch/")) {
        deleteAll(new String(body(request), UTF_8), response);
      } else if (!Objects.equals(request.getHeader("Authorization"), "Bearer " + TOKEN)) {
        refuse(response, 403, "The caller does not have permission");
      } else if (path.equals("/upload" + OBJECTS)) {
        String key = JSON.readTree(body(request)).get("name").asText();
        uploads.put(key, new ByteArrayOutputStream());
        response.setHeader("Location", endpoint() + "/session/" + URLEncoder.encode(key, UTF_8));
      } else if (path.equals(OBJECTS)) {
        list(request.getParameter("prefix"), response);
      } else {
        serve(decode(path.substring(path.indexOf("/o/") + 3)), request, response);
      }
    }

    private void list(String prefix, HttpServletResponse response) throws IOException {
      var items =
          blobs.entrySet().stream()
              .filter(blob -> prefix == null || blob.getKey().startsWith(prefix))
              .map(blob -> describe(blob.getKey(), blob.getValue()))
              .toList();
      JSON.writeValue(response.getOutputStream(), Map.of("items", items));
    }

    private void serve(String key, HttpServletRequest request, HttpServletResponse response)
        throws IOException {
      Blob blob = blobs.get(key);
      if (blob == null) {
        refuse(response, 404, "No such object");
      } else if (request.getMethod().equals("DELETE")) {
        blobs.remove(key);
        response.setStatus(204);
      } else if ("media".equals(request.getParameter("alt"))) {
        String[] range = Objects.toString(request.getHeader("Range"), "bytes=0-").split("[=-]", -1);
        int size = blob.content().size();
        int from = Math.min(size, Integer.parseInt(range[1]));
        int to = range[2].isEmpty() ? size : Math.min(size, Integer.parseInt(range[2]) + 1);
        response.setHeader("x-goog-generation", String.valueOf(blob.generation()));
        response.getOutputStream().write(blob.content().toByteArray(), from, to - from);
      } else {
        JSON.writeValue(response.getOutputStream(), describe(key, blob));
      }
    }

    private void receive(String key, HttpServletRequest request, HttpServletResponse response)
        throws IOException {
      ByteArrayOutputStream upload = uploads.get(key);
      upload.write(body(request));
      if (request.getHeader("Content-Range").endsWith("*")) {
        response.setStatus(308);
        response.setHeader("Range", "bytes=0-" + (upload.size() - 1));
      } else {
        put(key, uploads.remove(key).toByteArray());
        JSON.writeValue(response.getOutputStream(), describe(key, blobs.get(key)));
      }
    }

    private void deleteAll(String batch, HttpServletResponse response) throws IOException {
      response.setContentType("multipart/mixed; boundary=part");
      for (MatchResult delete : BATCHED_DELETE.matcher(batch).results().toList()) {
        blobs.remove(decode(delete.group(1)));
        response
            .getOutputStream()
            .print(
                "--part\r\nContent-Type: application/http\r\n\r\nHTTP/1.1 204 No Content\r\n\r\n\r\n");
      }
      response.getOutputStream().print("--part--\r\n");
    }

    private static void refuse(HttpServletResponse response, int status, String message)
        throws IOException {
      response.setStatus(status);
      JSON.writeValue(
          response.getOutputStream(), Map.of("error", Map.of("code", status, "message", message)));
    }

    private static byte[] body(HttpServletRequest request) throws IOException {
      InputStream body = request.getInputStream();
      boolean isGzipped = "gzip".equals(request.getHeader("Content-Encoding"));
      return (isGzipped ? new GZIPInputStream(body) : body).readAllBytes();
    }

    private static String decode(String escaped) {
      return URLDecoder.decode(escaped, UTF_8);
    }
  }
}
