package io.rowtide.tests.console;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;

/** Passes reads on to the shared worker, until it is closed. */
final class Relay implements AutoCloseable {
  private final HttpServer server;

  Relay(URI worker) throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange;
              InputStream answer = worker.resolve(exchange.getRequestURI()).toURL().openStream()) {
            exchange.sendResponseHeaders(200, 0);
            answer.transferTo(exchange.getResponseBody());
          }
        });
    server.start();
  }

  URI url() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
