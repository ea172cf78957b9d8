package io.feedberg.testing;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.ResourcePaths;

/** Spoils the next commit to each chosen table. */
final class CommitFaults extends HttpFilter {
  private static final String ERROR =
      """
      {"error": {"code": 500, "type": "InternalServerError", "message": "Failed on purpose"}}""";
  private static final String CONFLICT =
      """
      {"error": {"code": 409, "type": "CommitFailedException", "message": "The table changed"}}""";

  private final Map<String, CommitFault> byPath = new ConcurrentHashMap<>();
  private final Map<String, Runnable> repeats = new ConcurrentHashMap<>();

  void add(TableIdentifier table, CommitFault fault) {
    byPath.put(path(table), fault);
  }

  /**
   * A proxy that repeats a request gets the answer to the second, which finds the table changed.
   */
  void repeat(TableIdentifier table, Runnable meanwhile) {
    repeats.put("POST " + path(table), meanwhile);
  }

  private static String path(TableIdentifier table) {
    return "/" + ResourcePaths.forCatalogProperties(Map.of()).table(table);
  }

  boolean pending() {
    return !byPath.isEmpty() || !repeats.isEmpty();
  }

  @Override
  protected void doFilter(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    Runnable meanwhile = repeats.remove(RequestLog.line(request));
    if (meanwhile != null) {
      chain.doFilter(request, new HeldResponse(response));
      meanwhile.run();
      response.setStatus(HttpServletResponse.SC_CONFLICT);
      response.getWriter().write(CONFLICT);
      return;
    }
    CommitFault fault =
        request.getMethod().equals("POST") ? byPath.remove(request.getRequestURI()) : null;
    if (fault == null) {
      chain.doFilter(request, response);
      return;
    }
    if (fault.commitApplies()) {
      chain.doFilter(request, new HeldResponse(response));
    }
    if (fault.resetsConnection()) {
      LoopbackServer.reset(request);
    } else {
      response.setStatus(HttpServletResponse.SC_INTERNAL_SERVER_ERROR);
      response.getWriter().write(ERROR);
    }
  }
}
