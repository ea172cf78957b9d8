package io.feedberg.admin;

import static io.feedberg.admin.Finding.Status.FAILED;
import static io.feedberg.admin.Finding.Status.INVALID;
import static io.feedberg.admin.Finding.Status.OK;
import static io.feedberg.admin.Finding.Status.SKIPPED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.feedberg.config.CatalogSettings;
import io.feedberg.config.Feed;
import io.feedberg.run.LocalEngine;
import io.feedberg.table.IngestTables;
import io.feedberg.testing.LostCommits;
import io.feedberg.testing.RestCatalog;
import io.feedberg.testing.S3Server;
import io.feedberg.testing.Workbench;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckTest {
  @TempDir Path folder;

  private static List<Finding> check(CatalogSettings settings, Feed.Builder... feeds) {
    return Check.of(settings, Stream.of(feeds).map(Feed.Builder::build).toList(), Map.of());
  }

  private static Finding onlyProblem(List<Finding> findings) {
    List<Finding> problems =
        findings.stream()
            .filter(found -> found.status() != OK && found.status() != SKIPPED)
            .toList();
    assertThat(problems).singleElement().extracting(Finding::advice).isNotNull();
    return problems.get(0);
  }

  private static void assertEmpty(CatalogSettings settings) {
    try (IngestTables tables = IngestTables.open(settings)) {
      assertThat(((SupportsNamespaces) tables.catalog()).listNamespaces()).isEmpty();
    }
  }

  private CatalogSettings embedded() {
    return CatalogSettings.embedded(folder.resolve("new/warehouse").toString());
  }

  @Test
  void warehouseThatIsNotThereYetPassesAndIsNotCreated() {
    assertThat(check(embedded())).hasSize(9).extracting(Finding::status).containsOnly(OK);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void soundCatalogOnS3PassesAndKeepsNoTrace() {
    try (S3Server s3 = S3Server.start();
        RestCatalog catalog = RestCatalog.onS3(folder, s3)) {
      assertThat(check(catalog.settings())).extracting(Finding::status).containsOnly(OK);
      assertEmpty(catalog.settings());
      assertThat(s3.objects()).noneMatch(key -> !key.endsWith("/"));
    }
  }

  @ParameterizedTest
  @CsvSource({"0, accepted a stale commit", "1, acknowledged 31 commits and lost 25"})
  void catalogThatLosesCommitsIsFoundOut(int honestRefusals, String detail) {
    try (RestCatalog catalog = RestCatalog.onDisk(folder, new LostCommits(honestRefusals))) {
      Finding problem = onlyProblem(check(catalog.settings()));

      assertThat(problem.check()).isEqualTo("commits");
      assertThat(problem.detail()).contains(detail);
      assertEmpty(catalog.settings());
    }
  }

  @ParameterizedTest
  @CsvSource({"PUT, write", "GET, read"})
  void storeThatRefusesIsNamedWithWhatItRefused(String method, String verb) {
    try (S3Server s3 = S3Server.start();
        RestCatalog catalog = RestCatalog.onS3(folder, s3)) {
      s3.fail(403, request -> request.startsWith(method) && request.contains("probe"));

      assertThat(onlyProblem(check(catalog.settings())).detail())
          .startsWith("cannot " + verb + " s3://")
          .contains("403");
      assertEmpty(catalog.settings());
    }
  }

  @Test
  void catalogThatRefusesANewColumnDoesNotPass() {
    AtomicInteger commits = new AtomicInteger();
    Filter refusingCommits =
        (request, response, chain) -> {
          var http = (HttpServletRequest) request;
          if (http.getMethod().equals("POST")
              && http.getRequestURI().matches(".*_check_\\p{XDigit}+")
              && commits.incrementAndGet() > 1) {
            ((HttpServletResponse) response).setStatus(400);
            response
                .getWriter()
                .write(
                    """
                    {"error": {"code": 400, "type": "Invalid", "message": "No new columns"}}""");
          } else {
            chain.doFilter(request, response);
          }
        };
    try (RestCatalog catalog = RestCatalog.onDisk(folder, refusingCommits)) {
      Finding problem = onlyProblem(check(catalog.settings()));

      assertThat(problem.check()).isEqualTo("ingest");
      assertThat(problem.detail()).contains("No new columns");
      assertEmpty(catalog.settings());
    }
  }

  @Test
  void wrongTokenIsToldApartAndNotShown() {
    try (RestCatalog catalog = RestCatalog.onDisk(folder).requireToken("the-right-token")) {
      List<Finding> findings =
          check(new CatalogSettings(catalog.uri(), null, Map.of("token", "a-stale-token"), "a.b"));

      assertThat(onlyProblem(findings).advice()).contains("`token`");
      assertThat(findings).filteredOn(found -> found.status() == SKIPPED).hasSize(5);
      assertThat(findings.toString()).doesNotContain("a-stale-token");
    }
  }

  @Test
  void everyMissingVariableAndFileIsListedAtOnce() {
    assertThat(
            check(
                embedded(),
                Feed.from("https://a.example/${ONE}").name("a"),
                Feed.from("https://b.example/${TWO}").name("b"),
                Feed.from(folder.resolve("gone").toString()).name("c")))
        .filteredOn(found -> found.status() != OK)
        .extracting(Finding::check, Finding::status)
        .containsExactly(
            tuple("variables", INVALID), tuple("variables", INVALID), tuple("sources", FAILED));
  }

  @Test
  void contractIsHeldAgainstTheColumnsAndChangesNone() {
    try (Workbench bench = new Workbench(folder, LocalEngine::new)) {
      Feed.Builder stock = bench.feed("stock", "stock.csv", "id,price\n1,2.50\n");
      bench.ingest(stock);
      int schemas = bench.table().schemas().size();

      stock.contract(bench.contract("version: 1\nfields: {price: {type: double}}"));
      assertThat(onlyProblem(check(bench.settings(), stock)).detail())
          .contains("stock: the contract makes price a double", "`column:`");

      stock.contract(bench.contract("version: 1\nfields: {price: {type: double, column: cost}}"));
      assertThat(check(bench.settings(), stock)).extracting(Finding::status).containsOnly(OK);
      assertThat(bench.table().schemas()).hasSize(schemas);
    }
  }

  @ParameterizedTest
  @CsvSource({"'', feed_entries:", "_runs, feed_entries_runs"})
  void someoneElsesTableIsReportedAndKept(String suffix, String named) {
    try (IngestTables tables = IngestTables.open(embedded())) {
      Schema other = new Schema(Types.NestedField.required(1, "sku", Types.LongType.get()));
      tables.create(suffix, other, table -> table);

      assertThat(onlyProblem(check(embedded())).detail()).contains(named);
      assertThat(tables.catalog().listTables(Namespace.of("ingest")))
          .containsExactly(tables.named(suffix));
    }
  }

  @Test
  void catalogThatChoosesNoLocationIsGivenTheNamespacesOwn() {
    AtomicBoolean refuses = new AtomicBoolean();
    Filter everyOtherCreation =
        (request, response, chain) -> {
          boolean creates = ((HttpServletRequest) request).getRequestURI().endsWith("/tables");
          if (creates && !refuses.getAndSet(!refuses.get())) {
            ((HttpServletResponse) response).setStatus(400);
            response
                .getWriter()
                .write(
                    """
                {"error": {"code": 400, "type": "Invalid", "message": "Location cannot be null"}}""");
          } else {
            chain.doFilter(request, response);
          }
        };
    try (RestCatalog catalog = RestCatalog.onDisk(folder, everyOtherCreation);
        IngestTables tables = IngestTables.open(catalog.settings())) {
      ((SupportsNamespaces) tables.catalog())
          .createNamespace(
              Namespace.of("ingest"), new HashMap<>(Map.of("location", folder + "/chosen/")));

      assertThat(tables.entries().location()).isEqualTo(folder + "/chosen/feed_entries");
    }
  }
}
