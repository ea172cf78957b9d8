package io.feedberg.spark;

import io.feedberg.config.Limits;
import io.feedberg.run.RunRequest;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.spark.SparkFiles;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;

/**
 * The driver's standard input, as a task reads it.
 *
 * @param copy the name of the file that Spark hands to the executors; null where a task needs none
 */
record StandardInput(@Nullable String copy) implements Serializable {

  static StandardInput of(JavaSparkContext spark, RunRequest request) {
    if (spark.isLocal() || request.feeds().stream().noneMatch(feed -> feed.source().equals("-"))) {
      return new StandardInput(null);
    }
    try {
      Path file = Files.createTempFile("feedberg-", ".stdin");
      file.toFile().deleteOnExit();
      // One byte past the limit is enough for the task to refuse it.
      InputStream bounded =
          BoundedInputStream.builder()
              .setInputStream(System.in)
              .setMaxCount(Limits.RECORD_FILE_BYTES + 1)
              .get();
      try (OutputStream out = Files.newOutputStream(file)) {
        bounded.transferTo(out);
      }
      spark.addFile(file.toString());
      return new StandardInput(file.getFileName().toString());
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot copy standard input for the executors", e);
    }
  }

  InputStream open() throws IOException {
    return copy == null
        ? CloseShieldInputStream.wrap(System.in)
        : Files.newInputStream(Path.of(SparkFiles.get(copy)));
  }
}
