package io.feedberg.admin;

import io.feedberg.catalog.CatalogLoader;
import io.feedberg.catalog.TableException;
import io.feedberg.config.CatalogSettings;
import io.feedberg.config.Causes;
import io.feedberg.config.Cloud;
import io.feedberg.config.ConfigException;
import io.feedberg.config.Feed;
import io.feedberg.config.FeedException;
import io.feedberg.config.FeedNames;
import io.feedberg.config.Secrets;
import io.feedberg.config.Variables;
import io.feedberg.conform.ContractFields;
import io.feedberg.runlog.RejectTable;
import io.feedberg.runlog.RunLog;
import io.feedberg.source.Sources;
import io.feedberg.state.FeedStateTable;
import io.feedberg.storage.StrictTransaction;
import io.feedberg.table.IngestTables;
import io.feedberg.table.SchemaEvolution;
import io.feedberg.table.SideTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.commons.io.file.PathUtils;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NotAuthorizedException;

/** Tries all that a run depends on. It fetches no feed, and writes only to a scratch table. */
public final class Check {
  private static final List<String> STEPS_WITH_A_CATALOG =
      List.of("catalog", "table", "contracts", "storage", "ingest", "commits");

  private final CatalogSettings settings;
  private final CatalogLoader site;
  private final Map<String, String> environment;
  private final List<Finding> findings = new ArrayList<>();

  private Check(CatalogSettings settings, Map<String, String> environment) {
    this.settings = settings;
    this.site = CatalogLoader.of(settings);
    this.environment = environment;
  }

  /**
   * Does every step that it can.
   *
   * @throws ConfigException if the catalog's settings cannot name a catalog or a table
   */
  public static List<Finding> of(
      CatalogSettings settings, List<Feed> feeds, Map<String, String> environment) {
    Check check = new Check(settings, environment);
    check.catalog(check.feeds(feeds));
    check.skipTheRest();
    Secrets secrets = Secrets.of(settings, feeds, environment);
    return check.findings.stream().map(finding -> finding.masked(secrets)).toList();
  }

  private List<Feed> feeds(List<Feed> given) {
    List<Feed> feeds = given;
    try {
      feeds = FeedNames.resolve(given);
      findings.add(Finding.ok("feeds", feeds.size() + " configured"));
    } catch (ConfigException e) {
      findings.add(Finding.invalid("feeds", e, "correct the feeds file"));
    }
    sources(withTheirVariables(feeds));
    return feeds;
  }

  private List<Feed> withTheirVariables(List<Feed> feeds) {
    List<Feed> complete = new ArrayList<>();
    Set<Finding> unset = new LinkedHashSet<>();
    for (Feed feed : feeds) {
      List<String> missing =
          feed.variables().stream().filter(name -> !environment.containsKey(name)).toList();
      for (String name : missing) {
        unset.add(
            new Finding(
                "variables",
                Finding.Status.INVALID,
                name + " is not set",
                "export it, or add it to the pod's Secret"));
      }
      if (missing.isEmpty()) {
        complete.add(feed);
      }
    }
    report(unset, Finding.ok("variables", "none is missing"));
    return complete;
  }

  private void sources(List<Feed> feeds) {
    List<Finding> missing = new ArrayList<>();
    try (Sources sources =
        new Sources(environment, Map.of(), System.in, Clock.systemUTC(), Runnable::run)) {
      for (Feed feed : feeds) {
        try {
          if (Cloud.of(Variables.expand(feed.source(), environment)).isEmpty()) {
            sources.locate(feed);
          }
        } catch (FeedException e) {
          missing.add(
              Finding.failed(
                  "sources",
                  nameOf(feed) + ": " + e.getMessage(),
                  "correct its `source`; a relative path starts at the feeds file's folder"));
        }
      }
    }
    report(missing, Finding.ok("sources", "no local one is missing; remote ones were not fetched"));
  }

  private void catalog(List<Feed> feeds) {
    try (IngestTables tables = IngestTables.look(settings)) {
      findings.add(Finding.ok("catalog", site.address() + (site.mayExist() ? "" : ", new")));
      table(tables).ifPresent(entries -> contracts(entries, feeds));
      if (site.mayExist()) {
        scratch(settings);
      } else {
        scratchNearby();
      }
    } catch (TableException e) {
      findings.add(Finding.failed("catalog", Causes.oneLine(e), catalogAdvice(e)));
    }
  }

  private String catalogAdvice(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof NotAuthorizedException || cause instanceof ForbiddenException) {
        return "give a valid `token` or `credential` under catalog.properties, with rights to this warehouse";
      }
    }
    return settings.uri() == null
        ? "name a folder that this user can write to with --warehouse"
        : "see that the catalog is up, and that its URL, warehouse and login are right";
  }

  /** The entries table, or one in memory that is as the first run would create it. */
  private Optional<Table> table(IngestTables tables) {
    try {
      Optional<Table> found = tables.findEntries();
      found.map(Table::currentSnapshot).ifPresent(now -> now.allManifests(found.get().io()));
      List.of(
              new RunLog(tables).rows(),
              new FeedStateTable(tables).rows(),
              new RejectTable(tables).rows())
          .forEach(SideTable::find);
      findings.add(
          Finding.ok(
              "table",
              tables.name()
                  + (found.isPresent() ? " is usable" : ": the first ingest creates it")));
      return found.or(() -> Optional.of(IngestTables.inMemory(settings).entries()));
    } catch (RuntimeException e) {
      findings.add(
          Finding.failed(
              "table",
              Causes.oneLine(e),
              "make the table readable and fit for feedberg, or name another with --table"));
      return Optional.empty();
    }
  }

  private void contracts(Table entries, List<Feed> feeds) {
    Map<String, SchemaEvolution.Needs> promised = new TreeMap<>();
    feeds.stream()
        .filter(feed -> feed.contract() != null)
        .forEach(
            feed ->
                promised.put(
                    nameOf(feed), new SchemaEvolution.Needs(ContractFields.of(feed), Set.of())));
    List<Finding> refused = new ArrayList<>();
    SchemaEvolution.apply(new StrictTransaction(entries), promised, "check")
        .forEach(
            (feed, why) ->
                refused.add(
                    Finding.failed(
                        "contracts", feed + ": " + why, "change that field in the contract")));
    report(refused, Finding.ok("contracts", promised.size() + " checked against the columns"));
  }

  /** A warehouse that is not there yet is tried in a temporary folder on the same disk. */
  private void scratchNearby() {
    Path parent = Path.of(site.address());
    while (!Files.exists(parent) && parent.getParent() != null) {
      parent = parent.getParent();
    }
    try {
      Path folder = Files.createTempDirectory(parent, ".feedberg-check");
      try {
        scratch(
            new CatalogSettings(null, folder.toString(), settings.properties(), settings.table()));
      } finally {
        PathUtils.deleteDirectory(folder);
      }
    } catch (IOException e) {
      findings.add(Finding.failed("storage", "cannot write in " + parent, catalogAdvice(e)));
    }
  }

  private void scratch(CatalogSettings where) {
    try (ScratchTable scratch = new ScratchTable(where)) {
      try {
        String mendRights =
            "let this user create tables in " + scratch.name().namespace() + " and commit to them";
        if (attempt("storage", () -> new StorageTrial(scratch).run(), StorageTrial.ADVICE)
            && attempt("ingest", () -> new IngestTrial(scratch).run(), mendRights)) {
          attempt("commits", () -> new CommitTrial(scratch).run(), mendRights);
        }
      } finally {
        remove(scratch);
      }
    }
  }

  private void remove(ScratchTable scratch) {
    try {
      scratch.remove();
    } catch (RuntimeException e) {
      findings.add(
          Finding.failed(
              "cleanup",
              Causes.oneLine(e),
              "drop "
                  + scratch.name()
                  + " and the tables whose names start with that, and delete their files"));
    }
  }

  private boolean attempt(String check, Supplier<Finding> step, String advice) {
    Finding finding;
    try {
      finding = step.get();
    } catch (RuntimeException e) {
      finding = Finding.failed(check, Causes.oneLine(e), advice);
    }
    findings.add(finding);
    return finding.status() != Finding.Status.FAILED;
  }

  private void report(Collection<Finding> problems, Finding otherwise) {
    findings.addAll(problems.isEmpty() ? List.of(otherwise) : problems);
  }

  private void skipTheRest() {
    for (String step : STEPS_WITH_A_CATALOG) {
      if (findings.stream().noneMatch(finding -> finding.check().equals(step))) {
        findings.add(new Finding(step, Finding.Status.SKIPPED, "an earlier step failed", null));
      }
    }
  }

  private static String nameOf(Feed feed) {
    return Objects.requireNonNullElse(feed.name(), feed.source());
  }
}
