package io.feedberg.storage.cloud;

import io.feedberg.config.Cloud;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A cloud's objects, through the client that its Iceberg FileIO makes of catalog properties.
 *
 * <p>A FileIO's own listing has only sizes and times of creation, which an overwritten object may
 * keep. This one has each object's version.
 */
public interface ObjectStore extends AutoCloseable {

  /** The version changes whenever the object is written. */
  record StoredObject(String location, long size, Instant modified, String version) {}

  static ObjectStore open(Cloud cloud, Map<String, String> properties) {
    CloudAccess.prepare(cloud, properties);
    return switch (cloud) {
      case S3 -> S3Store.open(CloudAccess.withS3Proxy(properties));
      case GCS -> GcsStore.open(properties);
      case AZURE -> AzureStore.open(properties);
    };
  }

  /** Empty if there is no such object, or it is a folder. */
  Optional<StoredObject> find(String location);

  /** Every object whose location starts with the prefix. */
  List<StoredObject> list(String prefix);

  /** Closing the stream early does not download the rest. */
  InputStream read(String location);

  @Override
  void close();
}
