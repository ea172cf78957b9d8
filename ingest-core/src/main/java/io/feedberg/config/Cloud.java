package io.feedberg.config;

import java.util.Arrays;
import java.util.Optional;
import java.util.Set;

/** The object stores that tables and sources may be in. */
public enum Cloud {
  S3("S3", "s3", "s3a", "s3n"),
  GCS("Google Cloud Storage", "gs"),
  AZURE("Azure", "abfs", "abfss", "wasb", "wasbs");

  /** The usual scheme of each, for messages. */
  public static final String SCHEMES = "s3://, gs:// or abfss://";

  private final String title;

  @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
  private final Set<String> schemes;

  Cloud(String title, String... schemes) {
    this.title = title;
    this.schemes = Set.of(schemes);
  }

  /** The store that a location's scheme names. */
  public static Optional<Cloud> of(String location) {
    String scheme = location.substring(0, Math.max(0, location.indexOf("://")));
    return Arrays.stream(values()).filter(cloud -> cloud.schemes.contains(scheme)).findFirst();
  }

  public String title() {
    return title;
  }
}
