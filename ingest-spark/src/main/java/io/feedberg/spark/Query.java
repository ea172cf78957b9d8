package io.feedberg.spark;

import io.feedberg.catalog.CatalogLoader;
import io.feedberg.cli.output.JsonOutput;
import io.feedberg.cli.output.RowPrinter;
import io.feedberg.config.CatalogSettings;
import io.feedberg.config.Causes;
import io.feedberg.config.ConfigException;
import io.feedberg.table.IngestTables;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.collection.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Runs one statement of Spark SQL on the catalog. */
final class Query {
  private static final Logger LOG = LoggerFactory.getLogger(Query.class);

  private Query() {}

  static void run(
      CatalogSettings settings, String query, Function<List<String>, RowPrinter> printers) {
    CatalogLoader site = CatalogLoader.of(settings);
    if (!site.mayExist()) {
      LOG.warn(
          "there is no warehouse {} yet, so the query sees no table and saves none",
          site.address());
    }
    try (IngestTables tables = IngestTables.look(settings)) {
      SparkSession session =
          Cluster.sql().withExtensions(new IcebergSparkSessionExtensions()).create();
      try (ProvidedCatalog.Loan loan = ProvidedCatalog.lend(session, tables.catalog())) {
        print(session.sql(query), printers);
      }
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      // Scala throws checked exceptions without declaring them.
      throw e instanceof AnalysisException
          ? new ConfigException(Causes.oneLine(e))
          : new IllegalStateException("the query failed on Spark", e);
    }
  }

  private static void print(Dataset<Row> result, Function<List<String>, RowPrinter> printers) {
    if (result.columns().length > 0) {
      RowPrinter printer = printers.apply(List.of(result.columns()));
      result.toLocalIterator().forEachRemaining(row -> printer.print(values(row)));
      printer.finish();
    }
  }

  private static List<?> values(Row row) {
    return IntStream.range(0, row.size()).mapToObj(i -> toJava(row.get(i))).toList();
  }

  private static @Nullable Object toJava(@Nullable Object value) {
    if (value instanceof Row struct) {
      return JsonOutput.object(List.of(struct.schema().fieldNames()), values(struct));
    } else if (value instanceof Seq<?> list) {
      return CollectionConverters.asJava(list).stream().map(Query::toJava).toList();
    } else if (value instanceof scala.collection.Map<?, ?> map) {
      Map<Object, Object> converted = new LinkedHashMap<>();
      CollectionConverters.asJava(map).forEach((key, inner) -> converted.put(key, toJava(inner)));
      return converted;
    }
    return value instanceof Instant time ? time.atOffset(ZoneOffset.UTC) : value;
  }
}
