package io.feedberg.source;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A whole document's bytes, already decompressed. They can be read any number of times.
 *
 * @param fileName the last part of its path, less any {@code .gz} or the like; safe to show
 * @param base what its relative links resolve against, free of secrets; null for a file
 * @param contentType the HTTP header, where there was one
 * @param folderFields what folders such as {@code region=north} say; empty for a null
 */
public record Payload(
    String fileName,
    @Nullable URI base,
    @Nullable String contentType,
    Body body,
    Map<String, String> folderFields) {

  /** A document that lies in no folder. */
  public Payload(String fileName, @Nullable URI base, @Nullable String contentType, Body body) {
    this(fileName, base, contentType, body, Map.of());
  }

  /** Bytes in memory while they are few, and in a file otherwise. */
  public interface Body extends AutoCloseable {
    long size();

    InputStream open() throws IOException;

    /** The same bytes as a local file, for a format that needs to seek. */
    Path file() throws IOException;

    /** Removes any temporary file. */
    @Override
    void close();
  }
}
