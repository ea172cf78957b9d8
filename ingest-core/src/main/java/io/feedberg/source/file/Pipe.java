package io.feedberg.source.file;

import io.feedberg.config.FeedException;
import io.feedberg.source.Content;
import io.feedberg.source.Download;
import io.feedberg.source.FileNames;
import io.feedberg.source.Payload;
import io.feedberg.source.SourceFile;
import io.feedberg.source.http.Referrer;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Standard input or a named pipe. It gives its bytes only once, so they are kept until closed. */
public final class Pipe implements SourceFile, AutoCloseable {
  public static final String STANDARD_INPUT = "-";

  private final String source;
  private final InputStream standardInput;
  private volatile @Nullable Content content;
  private @Nullable FeedException failure;

  public Pipe(String source, InputStream standardInput) {
    this.standardInput = standardInput;
    this.source = source;
  }

  @Override
  public String name() {
    return source.equals(STANDARD_INPUT) ? "stdin" : FileNames.lastPart(source);
  }

  @Override
  public String source() {
    return source;
  }

  @Override
  public Instant modified() {
    return Instant.EPOCH;
  }

  @Override
  public String stamp() {
    return "";
  }

  @Override
  public synchronized Download read() {
    if (failure != null) {
      throw failure;
    }
    try {
      Content kept = content == null ? drain() : content;
      content = kept;
      return Download.ofFile(
          name(), new Content(new Lent(kept.body()), kept.hash()), Referrer.LOCAL);
    } catch (FeedException e) {
      // Reading on from where this stopped would load the tail as if it were the whole.
      failure = e;
      throw e;
    }
  }

  private Content drain() {
    try (InputStream pipe = source.equals(STANDARD_INPUT) ? null : new FileInputStream(source)) {
      return Content.read(pipe == null ? standardInput : pipe);
    } catch (IOException e) {
      throw LocalFiles.unreadable(e);
    }
  }

  @Override
  public void close() {
    Content kept = content;
    if (kept != null) {
      kept.body().close();
    }
  }

  private record Lent(Payload.Body body) implements Payload.Body {
    @Override
    public long size() {
      return body.size();
    }

    @Override
    public InputStream open() throws IOException {
      return body.open();
    }

    @Override
    public Path file() throws IOException {
      return body.file();
    }

    @Override
    public void close() {}
  }
}
