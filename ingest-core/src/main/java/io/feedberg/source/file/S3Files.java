package io.feedberg.source.file;

import io.feedberg.config.FeedException;
import io.feedberg.source.Content;
import io.feedberg.source.Download;
import io.feedberg.source.FileNames;
import io.feedberg.source.Location;
import io.feedberg.source.SourceFile;
import io.feedberg.source.Validators;
import io.feedberg.source.http.Referrer;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.iceberg.aws.s3.S3FileIO;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;

/** Finds objects in S3, with the client that Iceberg makes of the run's storage properties. */
public final class S3Files implements AutoCloseable {
  public static final String SCHEME = "s3://";

  private final S3FileIO io = new S3FileIO();

  public S3Files(Map<String, String> properties) {
    io.initialize(properties);
  }

  public Location locate(String source) {
    String[] parts = source.substring(SCHEME.length()).split("/", 2);
    String bucket = parts[0];
    String key = parts.length == 1 ? "" : parts[1];
    try {
      if (Glob.isGlob(key)) {
        return list(source, bucket, Glob.parse(key));
      }
      return object(bucket, key).orElseGet(() -> list(source, bucket, Glob.everythingUnder(key)));
    } catch (SdkException e) {
      throw unreadable(e);
    }
  }

  private Optional<Location> object(String bucket, String key) {
    if (key.isEmpty() || key.endsWith("/")) {
      return Optional.empty();
    }
    try {
      HeadObjectResponse head = io.client().headObject(request -> request.bucket(bucket).key(key));
      return Optional.of(
          new Location.OneFile(
              new S3File(
                  io, FileNames.lastPart(key), bucket, key, head.lastModified(), head.eTag())));
    } catch (S3Exception e) {
      if (e.statusCode() == 404) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private Location list(String source, String bucket, Glob glob) {
    Predicate<String> selection = glob.selection();
    List<SourceFile> files = new ArrayList<>();
    for (S3Object object :
        io.client()
            .listObjectsV2Paginator(request -> request.bucket(bucket).prefix(glob.folder()))
            .contents()) {
      String name = object.key().substring(glob.folder().length());
      if (selection.test(name)) {
        files.add(new S3File(io, name, bucket, object.key(), object.lastModified(), object.eTag()));
      }
    }
    if (files.isEmpty()) {
      throw new FeedException("no object matches " + source);
    }
    return new Location.Folder(files);
  }

  private static FeedException unreadable(SdkException e) {
    if (e instanceof S3Exception refusal && refusal.awsErrorDetails() != null) {
      String code = refusal.awsErrorDetails().errorCode();
      return new FeedException(
          "S3 answered " + refusal.statusCode() + (code == null ? "" : " " + code), e);
    }
    return new FeedException("cannot reach S3: " + e.getMessage(), e);
  }

  @Override
  public void close() {
    io.close();
  }

  private record S3File(
      S3FileIO io, String name, String bucket, String key, Instant modified, String stamp)
      implements SourceFile {
    @Override
    public String source() {
      return SCHEME + bucket + "/" + key;
    }

    @Override
    public Validators validators() {
      return new Validators(stamp, null);
    }

    @Override
    public Download read() {
      try (ResponseInputStream<GetObjectResponse> object =
          io.client().getObject(request -> request.bucket(bucket).key(key))) {
        // Whoever can write to the bucket is a stranger to the operator's network.
        return Download.ofFile(FileNames.lastPart(key), read(object), new Referrer(null, source()));
      } catch (IOException e) {
        throw LocalFiles.unreadable(e);
      } catch (SdkException e) {
        throw unreadable(e);
      }
    }

    private static Content read(ResponseInputStream<GetObjectResponse> object) throws IOException {
      try {
        return Content.read(object);
      } catch (IOException | RuntimeException e) {
        // Closing alone would download the rest.
        object.abort();
        throw e;
      }
    }
  }
}
