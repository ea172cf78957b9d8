package io.feedberg.testing;

import jakarta.servlet.Filter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;

/**
 * Iceberg's own REST server over a JDBC catalog on SQLite. {@code catalog-docker/start} runs it.
 */
public final class RestServer implements AutoCloseable {
  private final JdbcCatalog catalog = new JdbcCatalog();
  private final LoopbackServer server;

  /**
   * Starts the server.
   *
   * @param port on loopback; 0 takes any free one
   * @param properties the backing catalog's, such as {@code warehouse} and {@code io-impl}
   * @param filters see every request first, in this order
   */
  public RestServer(int port, Path database, Map<String, String> properties, Filter... filters) {
    Map<String, String> jdbc = new HashMap<>(properties);
    jdbc.put(CatalogProperties.URI, "jdbc:sqlite:" + database);
    // SQLite has one writer, so a second connection could only fail as busy.
    jdbc.put(CatalogProperties.CLIENT_POOL_SIZE, "1");
    jdbc.put("jdbc.schema-version", "V1");
    // The name that Iceberg's server image uses, so that either can open the database.
    catalog.initialize("rest_backend", jdbc);
    server =
        new LoopbackServer(port, new RESTCatalogServlet(new RESTCatalogAdapter(catalog)), filters);
  }

  /** Serves until the process ends. The arguments are {@code PORT DATABASE [KEY=VALUE...]}. */
  public static void main(String[] args) {
    Map<String, String> properties = new HashMap<>();
    for (String property : List.of(args).subList(2, args.length)) {
      String[] keyAndValue = property.split("=", 2);
      properties.put(keyAndValue[0], keyAndValue[1]);
    }
    var server = new RestServer(Integer.parseInt(args[0]), Path.of(args[1]), properties);
    Runtime.getRuntime().addShutdownHook(new Thread(server::close));
  }

  public String uri() {
    return server.uri();
  }

  LoopbackServer http() {
    return server;
  }

  @Override
  public void close() {
    server.close();
    catalog.close();
  }
}
