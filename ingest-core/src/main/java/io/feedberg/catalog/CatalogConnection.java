package io.feedberg.catalog;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.SocketTimeoutException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
 * Iceberg's REST client with what it lacks. It logs in again when the catalog stops taking its
 * token, settles on an {@link AccessDelegation}, and gives up on a catalog that has gone silent,
 * where each further step of a run would wait out timeouts of its own.
 */
final class CatalogConnection {
  /** The second request is the chance to learn what became of a commit that timed out. */
  private static final int MOST_SILENCES = 2;

  private final Map<String, String> properties;
  private final String uri;
  private final RESTClient plain;
  private final RESTClient login;
  private final AccessDelegation delegation;
  private final AtomicInteger silences = new AtomicInteger();
  private volatile @Nullable AuthSession loggedInAgain;

  private CatalogConnection(Map<String, String> properties, Map<String, String> forLogin) {
    this.properties = properties;
    uri = String.valueOf(properties.get(CatalogProperties.URI));
    plain = client(properties);
    login = forLogin.equals(properties) ? plain : client(forLogin);
    delegation = new AccessDelegation(properties.getOrDefault(AccessDelegation.PROPERTY, ""));
  }

  /** The second set of properties is for the token endpoint, which may need another proxy. */
  static RESTClient open(Map<String, String> properties, Map<String, String> forLogin) {
    CatalogConnection connection = new CatalogConnection(properties, forLogin);
    return connection.watched(AuthSession.EMPTY, List.of(connection.plain, connection.login));
  }

  private RESTClient client(Map<String, String> settings) {
    Map<String, String> headers = new HashMap<>(RESTUtil.configHeaders(settings));
    headers.remove(AccessDelegation.HEADER);
    return HTTPClient.builder(settings).uri(uri).withHeaders(headers).build();
  }

  /** A proxy, because the interface has some twenty overloads that all need the same care. */
  private RESTClient watched(AuthSession session, List<RESTClient> owned) {
    return (RESTClient)
        Proxy.newProxyInstance(
            RESTClient.class.getClassLoader(),
            new Class<?>[] {RESTClient.class},
            (proxy, method, arguments) ->
                switch (method.getName()) {
                  case "withAuthSession" -> watched((AuthSession) arguments[0], List.of());
                  case "get", "head", "post", "delete" -> authorized(session, method, arguments);
                  case "postForm" -> call(login.withAuthSession(session), method, arguments);
                  case "close" -> {
                    for (RESTClient client : owned) {
                      client.close();
                    }
                    yield null;
                  }
                  default -> call(plain, method, arguments);
                });
  }

  private @Nullable Object authorized(AuthSession session, Method method, Object[] arguments)
      throws Throwable {
    AccessDelegation.Request request =
        asking -> request(plain.withAuthSession(asking), method, arguments);
    try {
      return delegation.send(Objects.requireNonNullElse(loggedInAgain, session), request);
    } catch (NotAuthorizedException e) {
      if (!properties.containsKey(OAuth2Properties.CREDENTIAL)) {
        throw new NotAuthorizedException(
            e, "the catalog at %s needs a valid token or credential", uri);
      }
      return delegation.send(logIn(), request);
    }
  }

  private AuthSession logIn() {
    Map<String, String> fresh = new HashMap<>(properties);
    fresh.remove(OAuth2Properties.TOKEN);
    fresh.put(OAuth2Properties.TOKEN_REFRESH_ENABLED, "false");
    try (AuthManager logins = AuthManagers.loadAuthManager(CatalogLoader.CATALOG_NAME, fresh)) {
      AuthSession session = logins.catalogSession(login, fresh);
      loggedInAgain = session;
      return session;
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
