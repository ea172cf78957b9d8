package io.feedberg.storage.cloud;

import com.google.cloud.storage.Blob;
import com.google.cloud.storage.Storage.BlobListOption;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.gcp.gcs.GCSFileIO;

/** Google Cloud Storage. */
record GcsStore(GCSFileIO io) implements ObjectStore {

  static ObjectStore open(Map<String, String> properties) {
    GCSFileIO io = new GCSFileIO();
    io.initialize(properties);
    return new GcsStore(io);
  }

  @Override
  public Optional<StoredObject> find(String location) {
    ObjectPath path = ObjectPath.parse(location);
    return Optional.ofNullable(io.client().get(path.bucket(), path.key()))
        .map(blob -> describe(path, blob));
  }

  @Override
  public List<StoredObject> list(String prefix) {
    ObjectPath path = ObjectPath.parse(prefix);
    return io.client()
        .list(path.bucket(), BlobListOption.prefix(path.key()))
        .streamAll()
        .map(blob -> describe(path, blob))
        .toList();
  }

  /** Each write creates a generation, where the time of an update is also that of a new label. */
  private static StoredObject describe(ObjectPath bucket, Blob blob) {
    return new StoredObject(
        bucket.locationOf(blob.getName()),
        blob.getSize(),
        blob.getCreateTimeOffsetDateTime().toInstant(),
        String.valueOf(blob.getGeneration()));
  }

  @Override
  public InputStream read(String location) {
    return io.newInputFile(location).newStream();
  }

  @Override
  public void close() {
    io.close();
  }
}
