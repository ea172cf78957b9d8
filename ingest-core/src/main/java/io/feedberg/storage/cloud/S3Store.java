package io.feedberg.storage.cloud;

import java.io.BufferedInputStream;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.aws.s3.S3FileIO;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Amazon S3, and stores that speak its protocol. */
record S3Store(S3FileIO io) implements ObjectStore {

  static ObjectStore open(Map<String, String> properties) {
    S3FileIO io = new S3FileIO();
    io.initialize(properties);
    return new S3Store(io);
  }

  @Override
  public Optional<StoredObject> find(String location) {
    ObjectPath path = ObjectPath.parse(location);
    try {
      HeadObjectResponse head =
          io.client().headObject(request -> request.bucket(path.bucket()).key(path.key()));
      return Optional.of(
          new StoredObject(location, head.contentLength(), head.lastModified(), head.eTag()));
    } catch (S3Exception e) {
      if (e.statusCode() == 404) {
        return Optional.empty();
      }
      throw e;
    }
  }

  @Override
  public List<StoredObject> list(String prefix) {
    ObjectPath path = ObjectPath.parse(prefix);
    return io
        .client()
        .listObjectsV2Paginator(request -> request.bucket(path.bucket()).prefix(path.key()))
        .contents()
        .stream()
        .map(
            object ->
                new StoredObject(
                    path.locationOf(object.key()),
                    object.size(),
                    object.lastModified(),
                    object.eTag()))
        .toList();
  }

  /** S3FileIO's own stream would cut a key off at a {@code #} or a {@code ?}. */
  @Override
  public InputStream read(String location) {
    ObjectPath path = ObjectPath.parse(location);
    ResponseInputStream<?> object =
        io.client().getObject(request -> request.bucket(path.bucket()).key(path.key()));
    return new BufferedInputStream(object) {
      @Override
      public void close() {
        // At its end, the stream has already returned its connection to the pool.
        object.abort();
      }
    };
  }

  @Override
  public void close() {
    io.close();
  }
}
