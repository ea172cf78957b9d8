package io.feedberg.source;

import io.feedberg.config.Checksum;
import io.feedberg.config.Secrets;
import io.feedberg.source.http.Address;
import io.feedberg.source.http.Referrer;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One document's bytes, and what is known of where they came from. */
public final class Download implements AutoCloseable {
  private final String fileName;
  private final Map<String, String> folderFields;
  private final Content content;
  private final Referrer referrer;
  private final @Nullable String contentType;
  private final Validators validators;
  private final @Nullable String nextLink;
  private final Duration maxAge;

  public Download(
      String fileName,
      Content content,
      Referrer referrer,
      @Nullable String contentType,
      Validators validators,
      @Nullable String nextLink,
      Duration maxAge) {
    this(fileName, Map.of(), content, referrer, contentType, validators, nextLink, maxAge);
  }

  private Download(
      String fileName,
      Map<String, String> folderFields,
      Content content,
      Referrer referrer,
      @Nullable String contentType,
      Validators validators,
      @Nullable String nextLink,
      Duration maxAge) {
    this.fileName = fileName;
    this.folderFields = folderFields;
    this.content = content;
    this.referrer = referrer;
    this.contentType = contentType;
    this.validators = validators;
    this.nextLink = nextLink;
    this.maxAge = maxAge;
  }

  /** A file, by its path within the folder that it was found in. */
  public static Download ofFile(String path, Content content, Referrer referrer) {
    return new Download(
        FileNames.lastPart(path),
        FileNames.folderFields(path),
        content,
        referrer,
        null,
        Validators.NONE,
        null,
        Duration.ZERO);
  }

  public Payload payload(Secrets secrets) {
    Address address = address();
    URI base = address == null ? null : address.withoutSecrets(secrets);
    return new Payload(
        secrets.redact(FileNames.withoutCompression(fileName)),
        base,
        contentType,
        content.body(),
        folderFields);
  }

  /**
   * A hash of the decompressed bytes and the folders' fields, since two partitions may be alike.
   */
  public String hash() {
    return folderFields.isEmpty()
        ? content.hash()
        : content.hash() + Checksum.of(folderFields.toString());
  }

  Referrer referrer() {
    return referrer;
  }

  Payload.Body body() {
    return content.body();
  }

  public Validators validators() {
    return validators;
  }

  /** The next page, if the response's {@code Link} header names one. */
  public @Nullable String nextLink() {
    return nextLink;
  }

  /** How long {@code Cache-Control} says that it stays fresh. */
  public Duration maxAge() {
    return maxAge;
  }

  /** Where the last redirect led; null for a file. */
  public @Nullable Address address() {
    return referrer.address();
  }

  /** Where a link in this document leads. It is trusted no more than the document is. */
  public Address follow(String link) {
    return referrer.follow(link);
  }

  @Override
  public void close() {
    content.body().close();
  }
}
