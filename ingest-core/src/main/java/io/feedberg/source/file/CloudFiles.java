package io.feedberg.source.file;

import io.feedberg.config.Causes;
import io.feedberg.config.Cloud;
import io.feedberg.config.FeedException;
import io.feedberg.source.Content;
import io.feedberg.source.Download;
import io.feedberg.source.FileNames;
import io.feedberg.source.ListedFile;
import io.feedberg.source.Location;
import io.feedberg.source.SourceFile;
import io.feedberg.source.Validators;
import io.feedberg.source.http.Referrer;
import io.feedberg.storage.cloud.ObjectPath;
import io.feedberg.storage.cloud.ObjectStore;
import io.feedberg.storage.cloud.ObjectStore.StoredObject;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Finds a source's objects in S3, Google Cloud Storage or Azure. */
public final class CloudFiles implements AutoCloseable {
  private final Cloud cloud;
  private final ObjectStore store;

  public CloudFiles(Cloud cloud, Map<String, String> properties) {
    this.cloud = cloud;
    this.store = ask(() -> ObjectStore.open(cloud, properties));
  }

  public Location locate(String source) {
    ObjectPath path = ObjectPath.parse(source);
    String key = path.key();
    if (Glob.isGlob(key)) {
      return list(path, Glob.parse(key));
    }
    Optional<StoredObject> one =
        key.isEmpty() || key.endsWith("/") ? Optional.empty() : ask(() -> store.find(source));
    return one.isPresent()
        ? new Location.OneFile(new CloudFile(FileNames.lastPart(key), one.get()))
        : list(path, Glob.everythingUnder(key));
  }

  public SourceFile reopen(ListedFile file) {
    return new CloudFile(file);
  }

  private Location list(ObjectPath source, Glob glob) {
    String folder = source.locationOf(glob.folder());
    Predicate<String> selection = glob.selection();
    List<SourceFile> files = new ArrayList<>();
    for (StoredObject object : ask(() -> store.list(folder))) {
      String name = object.location().substring(folder.length());
      if (selection.test(name)) {
        files.add(new CloudFile(name, object));
      }
    }
    if (files.isEmpty()) {
      throw new FeedException("no object matches " + source.locationOf(source.key()));
    }
    return new Location.Folder(files);
  }

  /** Each cloud's library has unchecked exceptions of its own, with no common parent. */
  private <T> T ask(Supplier<T> request) {
    try {
      return request.get();
    } catch (FeedException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new FeedException("cannot read from " + cloud.title() + ": " + Causes.oneLine(e), e);
    }
  }

  @Override
  public void close() {
    store.close();
  }

  private final class CloudFile implements SourceFile {
    private final ListedFile listed;

    CloudFile(ListedFile listed) {
      this.listed = listed;
    }

    CloudFile(String name, StoredObject object) {
      this(new ListedFile(name, object.location(), object.modified(), object.version(), null));
    }

    @Override
    public String name() {
      return listed.name();
    }

    @Override
    public String source() {
      return listed.source();
    }

    @Override
    public Instant modified() {
      return listed.modified();
    }

    @Override
    public String stamp() {
      return listed.stamp();
    }

    @Override
    public Validators validators() {
      return new Validators(stamp(), null);
    }

    @Override
    public Download read() {
      // Whoever can write to the bucket is a stranger to the operator's network.
      return Download.ofFile(name(), ask(this::content), new Referrer(null, source()));
    }

    private Content content() {
      try (InputStream bytes = store.read(source())) {
        return Content.read(bytes);
      } catch (IOException e) {
        throw LocalFiles.unreadable(e);
      }
    }
  }
}
