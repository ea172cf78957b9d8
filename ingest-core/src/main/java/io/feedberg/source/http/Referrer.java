package io.feedberg.source.http;

import org.jspecify.annotations.Nullable;

/**
 * A document or a redirect, as the supplier of further addresses.
 *
 * @param address where it was fetched; null for a file
 * @param publicHost the public host that served it; null if it came from the operator's own network
 */
public record Referrer(@Nullable Address address, @Nullable String publicHost) {
  public static final Referrer LOCAL = new Referrer(null, null);

  public Address follow(String link) {
    Url url = address == null ? Url.parse(link) : address.url().resolve(link);
    Credentials inherited = address == null ? Credentials.NONE : address.credentials();
    return new Address(url, inherited.orUserInfoOf(url), publicHost);
  }
}
