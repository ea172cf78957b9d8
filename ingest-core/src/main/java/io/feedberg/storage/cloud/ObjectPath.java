package io.feedberg.storage.cloud;

/**
 * A location in an object store. It only looks like a URL: nothing in it is escaped.
 *
 * @param bucket on Azure, the container and the account's host
 */
public record ObjectPath(String scheme, String bucket, String key) {

  public static ObjectPath parse(String location) {
    String[] schemeAndRest = location.split("://", 2);
    String[] parts = schemeAndRest[1].split("/", 2);
    return new ObjectPath(schemeAndRest[0], parts[0], parts.length == 1 ? "" : parts[1]);
  }

  /** The location of another key in the same bucket. */
  public String locationOf(String otherKey) {
    return scheme + "://" + bucket + "/" + otherKey;
  }
}
