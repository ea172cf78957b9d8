package io.feedberg.testing;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.http.HttpServlet;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import java.util.EnumSet;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.component.LifeCycle;

/** One servlet on Jetty, reachable from this machine only. */
final class LoopbackServer implements AutoCloseable {
  private static final String HOST = "127.0.0.1";

  private final Server jetty = new Server();
  private final ServerConnector connector;
  private final String uri;

  LoopbackServer(int port, HttpServlet servlet, Filter... filters) {
    var http = new HttpConfiguration();
    // Nested namespaces and object keys are escaped in ways that Jetty refuses by default.
    http.setUriCompliance(UriCompliance.UNSAFE);
    // A signature covers header values exactly as they were sent.
    http.setHeaderCacheCaseSensitive(true);
    connector = new ServerConnector(jetty, new HttpConnectionFactory(http));
    connector.setHost(HOST);
    connector.setPort(port);
    jetty.addConnector(connector);

    var context = new ServletContextHandler();
    context.getServletHandler().setDecodeAmbiguousURIs(true);
    context.addServlet(servlet, "/*");
    for (Filter filter : filters) {
      context.addFilter(filter, "/*", EnumSet.of(DispatcherType.REQUEST));
    }
    jetty.setHandler(context);
    LifeCycle.start(jetty);
    uri = "http://" + HOST + ":" + connector.getLocalPort();
  }

  /** Drops its connections, and refuses new ones. */
  void stopListening() {
    connector.setPort(connector.getLocalPort());
    LifeCycle.stop(connector);
  }

  void listenAgain() {
    LifeCycle.start(connector);
  }

  String uri() {
    return uri;
  }

  /** Ends the request's connection with a TCP reset and no answer. */
  static void reset(ServletRequest request) throws IOException {
    EndPoint endPoint =
        ServletContextRequest.getServletContextRequest(request)
            .getConnectionMetaData()
            .getConnection()
            .getEndPoint();
    ((SocketChannel) endPoint.getTransport()).setOption(StandardSocketOptions.SO_LINGER, 0);
    endPoint.close(new IOException("Connection reset on purpose"));
  }

  @Override
  public void close() {
    LifeCycle.stop(jetty);
  }
}
