package io.feedberg.source.http;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.function.Predicate;

/**
 * What the HTTP client takes for granted about the world.
 *
 * @param patience how long a response may take, besides what its size earns it
 */
public record Network(Names names, Predicate<InetAddress> isPublic, Duration patience) {

  /** Looks up a host's addresses. */
  interface Names {
    InetAddress[] resolve(String host) throws UnknownHostException;
  }

  public static Network real() {
    return new Network(InetAddress::getAllByName, PublicAddresses::contain, Duration.ofSeconds(30));
  }
}
