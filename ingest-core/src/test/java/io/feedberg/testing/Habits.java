package io.feedberg.testing;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Makes Iceberg's server behave as the catalogs do that have these {@link Habit}s. */
final class Habits extends HttpFilter {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Set<Habit> habits;
  private final S3Server s3;

  Habits(Set<Habit> habits, S3Server s3) {
    this.habits = habits;
    this.s3 = s3;
    if (habits.contains(Habit.MANAGED_STORE)) {
      s3.fail(405, request -> isDelete(request) || request.matches("GET /[^/]+/?"));
    } else if (habits.contains(Habit.DELETES_DENIED)) {
      s3.fail(403, Habits::isDelete);
    }
  }

  private static boolean isDelete(String request) {
    return request.startsWith("DELETE") || request.matches("POST /[^/]+/?");
  }

  @Override
  protected void doFilter(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    String line = RequestLog.line(request);
    String delegation = Objects.toString(request.getHeader("X-Iceberg-Access-Delegation"), "");
    boolean creates = line.matches("POST .*/tables");
    boolean delegates = (creates || line.matches("GET .*/tables/[^/]+")) && !delegation.isEmpty();

    if (habits.contains(Habit.ONE_DELEGATION) && delegates && delegation.contains(",")) {
      refuse(response, "the delegation " + delegation + " is illegal");
    } else if (habits.contains(Habit.MANAGED_STORE)
        && line.matches("DELETE .*/tables/[^/]+")
        && !"true".equals(request.getParameter("purgeRequested"))) {
      refuse(response, "a table is only dropped with a purge");
    } else {
      var held = new HeldResponse(response);
      boolean renumbers = creates && habits.contains(Habit.DEPTH_FIRST_FIELD_IDS);
      chain.doFilter(
          renumbers ? DepthFirstCreate.of(request, s3.location("warehouse")) : request, held);
      if (!(JSON.readTree(held.body()) instanceof ObjectNode table && table.has("metadata"))) {
        response.getWriter().write(held.body());
      } else if (habits.contains(Habit.NO_DELEGATION) && delegates) {
        refuse(response, "no credentials can be vended");
      } else {
        response.getWriter().write(adapted(table, delegation).toString());
      }
    }
  }

  private ObjectNode adapted(ObjectNode table, String delegation) {
    if (habits.contains(Habit.ONE_SNAPSHOT)) {
      hideHistory(table.withObjectProperty("metadata"));
    }
    if (habits.contains(Habit.SOFT_DELETION)) {
      table.withObjectProperty("config").put("s3.delete-enabled", "false");
    }
    if (habits.contains(Habit.REMOTE_SIGNING)) {
      table.remove("storage-credentials");
      ObjectNode config = table.putObject("config");
      s3.address().forEach(config::put);
      if (delegation.contains("remote-signing")) {
        config.put("s3.remote-signing-enabled", "true").put("signer.endpoint", RemoteSigning.PATH);
      }
    }
    return table;
  }

  private static void hideHistory(ObjectNode metadata) {
    long current = metadata.path("current-snapshot-id").asLong();
    for (String list : List.of("snapshots", "snapshot-log", "metadata-log")) {
      metadata
          .withArrayProperty(list)
          .removeIf(entry -> entry.path("snapshot-id").asLong() != current);
    }
    metadata.get("snapshots").forEach(only -> ((ObjectNode) only).remove("parent-snapshot-id"));
    metadata
        .withObjectProperty("properties")
        .put("gc.enabled", "false")
        .put("nessie.commit.id", metadata.get("last-updated-ms").asText());
  }

  private static void refuse(HttpServletResponse response, String message) throws IOException {
    ObjectNode body = JSON.createObjectNode();
    body.putObject("error")
        .put("code", 400)
        .put("type", "IllegalArgumentException")
        .put("message", message);
    response.setStatus(HttpServletResponse.SC_BAD_REQUEST);
    response.getWriter().write(body.toString());
  }
}
