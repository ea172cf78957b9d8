package io.feedberg.catalog;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.SocketTimeoutException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.rest.auth.AuthManager;
import org.apache.iceberg.rest.auth.AuthManagers;
import org.apache.iceberg.rest.auth.AuthSession;
import org.apache.iceberg.rest.auth.OAuth2Properties;
import org.jspecify.annotations.Nullable;

/**
 * Iceberg's REST client with two things that it lacks: it logs in again when the catalog stops
 * taking its token, and it gives up on a catalog that has gone silent, where each further step of a
 * run would wait out timeouts of its own.
 */
final class CatalogConnection {
  /** The second request is the chance to learn what became of a commit that timed out. */
  private static final int MOST_SILENCES = 2;

  private final Map<String, String> properties;
  private final String uri;
  private final RESTClient plain;
  private final AtomicInteger silences = new AtomicInteger();
  private volatile @Nullable RESTClient loggedInAgain;

  private CatalogConnection(Map<String, String> properties) {
    this.properties = properties;
    uri = String.valueOf(properties.get(CatalogProperties.URI));
    plain =
        HTTPClient.builder(properties)
            .uri(uri)
            .withHeaders(RESTUtil.configHeaders(properties))
            .build();
  }

  static RESTClient open(Map<String, String> properties) {
    CatalogConnection connection = new CatalogConnection(properties);
    return connection.watched(connection.plain);
  }

  /** A proxy, because the interface has some twenty overloads that all need the same care. */
  private RESTClient watched(RESTClient client) {
    return (RESTClient)
        Proxy.newProxyInstance(
            RESTClient.class.getClassLoader(),
            new Class<?>[] {RESTClient.class},
            (proxy, method, arguments) ->
                switch (method.getName()) {
                  case "withAuthSession" ->
                      watched(client.withAuthSession((AuthSession) arguments[0]));
                  case "get", "head", "post", "delete" -> authorized(client, method, arguments);
                  default -> call(client, method, arguments);
                });
  }

  private @Nullable Object authorized(RESTClient client, Method method, Object[] arguments)
      throws Throwable {
    RESTClient renewed = loggedInAgain;
    try {
      return request(renewed == null ? client : renewed, method, arguments);
    } catch (NotAuthorizedException e) {
      if (!properties.containsKey(OAuth2Properties.CREDENTIAL)) {
        throw new NotAuthorizedException(
            e, "the catalog at %s needs a valid token or credential", uri);
      }
      return request(logIn(), method, arguments);
    }
  }

  private RESTClient logIn() {
    Map<String, String> login = new HashMap<>(properties);
    login.remove(OAuth2Properties.TOKEN);
    login.put(OAuth2Properties.TOKEN_REFRESH_ENABLED, "false");
    try (AuthManager logins = AuthManagers.loadAuthManager(CatalogLoader.CATALOG_NAME, login)) {
      RESTClient client = plain.withAuthSession(logins.catalogSession(plain, login));
      loggedInAgain = client;
      return client;
    }
  }

  private @Nullable Object request(RESTClient client, Method method, Object[] arguments)
      throws Throwable {
    if (silences.get() >= MOST_SILENCES) {
      throw silent();
    }
    try {
      Object answer = call(client, method, arguments);
      silences.set(0);
      return answer;
    } catch (RESTException e) {
      if (e.getCause() instanceof SocketTimeoutException) {
        silences.incrementAndGet();
        throw silent();
      }
      throw e;
    }
  }

  private RESTException silent() {
    return new RESTException("the catalog at %s does not answer", uri);
  }

  private static @Nullable Object call(RESTClient client, Method method, Object[] arguments)
      throws Throwable {
    try {
      return method.invoke(client, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause() == null ? e : e.getCause();
    }
  }
}
