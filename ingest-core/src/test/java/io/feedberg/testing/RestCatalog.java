package io.feedberg.testing;

import io.feedberg.config.CatalogSettings;
import io.feedberg.storage.AnyFileIO;
import jakarta.servlet.Filter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.TestTables;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.inmemory.InMemoryFileIO;

/** A real REST catalog for a test, which can demand a token and spoil commits. */
public final class RestCatalog implements AutoCloseable {
  private final RequestLog log = new RequestLog();
  private final Authentication authentication = new Authentication();
  private final CommitFaults faults = new CommitFaults();
  private final Map<String, String> storageProperties;
  private final Map<String, String> loginProperties = new HashMap<>();
  private final RestServer server;

  private RestCatalog(
      Path folder,
      String warehouse,
      Class<?> fileIo,
      Map<String, String> storage,
      Map<String, String> clientStorage,
      Filter... more) {
    storageProperties = clientStorage;
    Map<String, String> properties = new HashMap<>(storage);
    properties.put("warehouse", warehouse);
    properties.put("io-impl", fileIo.getName());
    List<Filter> filters = new ArrayList<>(List.of(log, authentication, faults));
    filters.addAll(List.of(more));
    try {
      Files.createDirectories(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server =
        new RestServer(0, folder.resolve("rest.db"), properties, filters.toArray(Filter[]::new));
  }

  /** Keeps its database in the folder, and its tables in the folder's {@code warehouse}. */
  public static RestCatalog onDisk(Path folder, Filter... filters) {
    String warehouse = folder.toAbsolutePath().resolve("warehouse").toString();
    return new RestCatalog(
        folder, warehouse, TestTables.LocalFileIO.class, Map.of(), Map.of(), filters);
  }

  /** Keeps its database in the folder and its tables in S3. It vends credentials when asked. */
  public static RestCatalog onS3(Path folder, S3Server s3) {
    String warehouse = s3.location("warehouse");
    return new RestCatalog(
        folder,
        warehouse,
        S3FileIO.class,
        s3.properties(),
        s3.properties(),
        new CredentialVending(s3));
  }

  /** The same with habits of real catalogs. The store's limits bind its clients, and not itself. */
  public static RestCatalog onS3(Path folder, S3Server s3, Set<Habit> habits) {
    return new RestCatalog(
        folder,
        s3.location("warehouse"),
        S3FileIO.class,
        s3.propertiesWithoutOutages(),
        s3.properties(),
        new RemoteSigning(),
        new Habits(habits, s3),
        new CredentialVending(s3));
  }

  /** Keeps its tables wherever the location and the properties say. It vends nothing. */
  public static RestCatalog at(Path folder, String warehouse, Map<String, String> storage) {
    return new RestCatalog(folder, warehouse, AnyFileIO.class, storage, storage);
  }

  /** Only the server itself can reach its tables' files, whatever their location says. */
  public static RestCatalog inMemory(Path folder, String warehouse) {
    return new RestCatalog(folder, warehouse, InMemoryFileIO.class, Map.of(), Map.of());
  }

  public String uri() {
    return server.uri();
  }

  /** All that a client needs: the address, any login required so far, and the store's keys. */
  public CatalogSettings settings() {
    Map<String, String> properties = new HashMap<>(storageProperties);
    properties.putAll(loginProperties);
    return settingsWith(properties);
  }

  /** Settings that say nothing about the store, so that only vended credentials can work. */
  public CatalogSettings settingsWithoutStorage() {
    return settingsWith(loginProperties);
  }

  private CatalogSettings settingsWith(Map<String, String> properties) {
    return new CatalogSettings(uri(), null, Map.copyOf(properties), CatalogSettings.DEFAULT_TABLE);
  }

  /** Every request so far, such as {@code GET /v1/config}. */
  public List<String> requests() {
    return log.lines();
  }

  /** Spoils one commit to a table such as {@code ingest.feed_entries}. */
  public void failNextCommit(String table, CommitFault fault) {
    faults.add(TableIdentifier.parse(table), fault);
  }

  /** The next commit to a table applies, then something else happens, and it is answered 409. */
  public void repeatNextCommit(String table, Runnable meanwhile) {
    faults.repeat(TableIdentifier.parse(table), meanwhile);
  }

  /** Whether a fault is still waiting for its commit. */
  public boolean faultPending() {
    return faults.pending();
  }

  public RestCatalog requireToken(String token) {
    authentication.admitToken(token);
    loginProperties.put("token", token);
    return this;
  }

  public RestCatalog requireClientCredentials(String id, String secret) {
    authentication.admitClient(id + ":" + secret);
    loginProperties.put("credential", id + ":" + secret);
    loginProperties.put("oauth2-server-uri", uri() + Authentication.TOKEN_PATH);
    return this;
  }

  /** Every token so far now gets a 401. Client credentials still buy a new one. */
  public void expireTokens() {
    authentication.expireTokens();
  }

  /** Drops its connections and refuses new ones, until {@link #comeBack}. */
  public void goAway() {
    server.http().stopListening();
  }

  public void comeBack() {
    server.http().listenAgain();
  }

  public int tokensIssued() {
    return authentication.tokensIssued();
  }

  @Override
  public void close() {
    server.close();
  }
}
