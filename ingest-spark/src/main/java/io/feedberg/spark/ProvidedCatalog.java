package io.feedberg.spark;

import io.feedberg.catalog.CatalogLoader;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.spark.SparkCatalog;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * Lets Spark use a catalog that feedberg has opened. Spark's settings, which its UI and its logs
 * show, hold only a ticket for it. Executors get the storage's settings inside each table.
 */
public final class ProvidedCatalog extends SparkCatalog {
  private static final String SETTING = "spark.sql.catalog." + CatalogLoader.CATALOG_NAME;
  private static final String TICKET = "ticket";
  private static final Map<String, Catalog> LENT = new ConcurrentHashMap<>();

  record Loan(String ticket) implements AutoCloseable {
    @Override
    public void close() {
      LENT.remove(ticket);
    }
  }

  /** Makes it the session's default catalog. */
  static Loan lend(SparkSession session, Catalog catalog) {
    Loan loan = new Loan(UUID.randomUUID().toString());
    LENT.put(loan.ticket, catalog);
    session.conf().set(SETTING, ProvidedCatalog.class.getName());
    session.conf().set(SETTING + "." + TICKET, loan.ticket);
    session.conf().set(SETTING + ".cache-enabled", false);
    session.conf().set("spark.sql.defaultCatalog", CatalogLoader.CATALOG_NAME);
    return loan;
  }

  @Override
  protected Catalog buildIcebergCatalog(String name, CaseInsensitiveStringMap options) {
    return Objects.requireNonNull(LENT.get(options.get(TICKET)));
  }
}
