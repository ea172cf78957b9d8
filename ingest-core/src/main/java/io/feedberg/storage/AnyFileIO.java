package io.feedberg.storage;

import io.feedberg.config.Cloud;
import io.feedberg.storage.cloud.CloudAccess;
import io.feedberg.storage.cloud.ObjectStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.io.BulkDeletionFailureException;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.ResolvingFileIO;
import org.apache.iceberg.util.Tasks;
import org.apache.iceberg.util.ThreadPools;

/** A table's files, on a local disk or in any {@link Cloud}, by the scheme of their location. */
public final class AnyFileIO extends ResolvingFileIO {
  private static final LocalFileIO LOCAL = new LocalFileIO();

  @Override
  public void initialize(Map<String, String> properties) {
    super.initialize(CloudAccess.withS3Proxy(properties));
  }

  @Override
  public InputFile newInputFile(String location) {
    return LocalFileIO.isLocal(location)
        ? LOCAL.newInputFile(location)
        : super.newInputFile(prepared(location));
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    return LocalFileIO.isLocal(location)
        ? LOCAL.newInputFile(location)
        : super.newInputFile(prepared(location), length);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return LocalFileIO.isLocal(location)
        ? LOCAL.newOutputFile(location)
        : super.newOutputFile(prepared(location));
  }

  @Override
  public void deleteFile(String location) {
    if (LocalFileIO.isLocal(location)) {
      LOCAL.deleteFile(location);
    } else {
      super.deleteFile(prepared(location));
    }
  }

  @Override
  public void deleteFiles(Iterable<String> locations) {
    List<String> remote = new ArrayList<>();
    for (String location : locations) {
      if (LocalFileIO.isLocal(location)) {
        LOCAL.deleteFile(location);
      } else {
        remote.add(prepared(location));
      }
    }
    if (credentials().isEmpty()) {
      super.deleteFiles(remote);
    } else {
      deleteEach(remote);
    }
  }

  /** S3FileIO signs a bulk delete with the keys for the bucket, and vended ones are for a table. */
  private void deleteEach(List<String> locations) {
    AtomicInteger failures = new AtomicInteger();
    Tasks.foreach(locations)
        .executeWith(ThreadPools.getDeleteWorkerPool())
        .suppressFailureWhenFinished()
        .onFailure((location, e) -> failures.incrementAndGet())
        .run(this::deleteFile);
    if (failures.get() > 0) {
      throw new BulkDeletionFailureException(failures.get());
    }
  }

  @Override
  public Iterable<FileInfo> listPrefix(String prefix) {
    if (LocalFileIO.isLocal(prefix)) {
      return LOCAL.listPrefix(prefix);
    }
    return cloudOf(prefix) == Cloud.AZURE ? listAzure(prefix) : super.listPrefix(prepared(prefix));
  }

  /** ADLSFileIO lists bare names, which are not locations that it could open or delete. */
  private List<FileInfo> listAzure(String prefix) {
    try (ObjectStore store = ObjectStore.open(Cloud.AZURE, properties())) {
      return store.list(prefix).stream()
          .map(blob -> new FileInfo(blob.location(), blob.size(), blob.modified().toEpochMilli()))
          .toList();
    }
  }

  /** Refuses a location whose files could not be reached, without making a request. */
  public void check(String location) {
    if (!LocalFileIO.isLocal(location)) {
      CloudAccess.prepare(cloudOf(location), properties());
    }
  }

  private String prepared(String location) {
    check(location);
    return location;
  }

  private static Cloud cloudOf(String location) {
    return Cloud.of(location)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "the location %s is not supported: a table is in %s, or in a local folder"
                        .formatted(location, Cloud.SCHEMES)));
  }
}
