package io.feedberg.source.http;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.feedberg.config.ApiSettings;
import io.feedberg.config.Secrets;
import io.feedberg.source.BodySizeLimit;
import io.feedberg.source.Download;
import io.feedberg.source.Validators;
import java.io.IOException;
import java.time.Clock;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One OAuth2 client's token. It is asked for when it is first needed, and is only ever in memory.
 */
final class Login {
  private static final Pattern HEADER_VALUE = Pattern.compile("[!-~]+");

  private final ApiSettings.OAuth2 client;
  private final Function<Exchange, Exchange.Answer> sender;
  private final Clock clock;
  private @Nullable String token;

  Login(ApiSettings.OAuth2 client, Function<Exchange, Exchange.Answer> sender, Clock clock) {
    this.client = client;
    this.sender = sender;
    this.clock = clock;
  }

  /** Sends a request with the token, and after a 401 once more with a new one. */
  Exchange.Answer send(Exchange exchange) {
    String first = tokenOtherThan(null);
    try {
      return sender.apply(exchange.withToken(first));
    } catch (FetchException e) {
      if (e.status() != 401) {
        throw e;
      }
      return sender.apply(exchange.withToken(tokenOtherThan(first)));
    }
  }

  /** Feeds that share the client renew its token once between them. */
  private synchronized String tokenOtherThan(@Nullable String refused) {
    if (token == null || token.equals(refused)) {
      try {
        token = logIn(Url.parse(client.tokenUrl()));
      } catch (FetchException e) {
        throw e.ofLogin();
      }
    }
    return token;
  }

  /** RFC 6749 has two places for the client's secret, and many servers take only one. */
  private String logIn(Url url) {
    String grant =
        "grant_type=client_credentials"
            + field("scope", client.scope())
            + field("audience", client.audience());
    try {
      String userInfo = Url.encode(client.clientId()) + ":" + Url.encode(client.clientSecret());
      return post(new Address(url, Credentials.basic(url, userInfo), null), grant);
    } catch (FetchException e) {
      if (e.ofLogin().kind() != FetchException.Kind.UNAUTHORIZED) {
        throw e;
      }
      return post(
          new Address(url, Credentials.NONE, null),
          grant
              + field("client_id", client.clientId())
              + field("client_secret", client.clientSecret()));
    }
  }

  private static String field(String name, @Nullable String value) {
    return value == null ? "" : "&" + name + "=" + Url.encode(value);
  }

  private String post(Address address, String form) {
    Exchange exchange =
        new Exchange(address, form, Validators.NONE, new Cookies(), BodySizeLimit.DOCUMENT, clock);
    if (!(sender.apply(exchange) instanceof Exchange.Delivered delivered)) {
      throw FetchException.lasting("it redirects, and the secret is sent nowhere else");
    }
    try (Download answer = delivered.download()) {
      return accessToken(answer);
    } catch (IOException e) {
      // The parser's message may quote the token.
      throw FetchException.lasting("its answer is not JSON");
    }
  }

  private static String accessToken(Download answer) throws IOException {
    try (JsonParser json =
        new JsonFactory().createParser(answer.payload(Secrets.NONE).body().open())) {
      json.nextToken();
      for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
        if (json.nextToken() == JsonToken.VALUE_STRING
            && name.equals("access_token")
            && HEADER_VALUE.matcher(json.getText()).matches()) {
          return json.getText();
        }
        json.skipChildren();
      }
    }
    throw FetchException.lasting("its answer has no usable `access_token`");
  }
}
