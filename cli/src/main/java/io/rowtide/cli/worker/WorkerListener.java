package io.rowtide.cli.worker;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.rowtide.cli.server.LocalServer;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.rest.ConnectClient;
import io.rowtide.cluster.rest.ConnectEndpoint;
import io.rowtide.cluster.rest.ConnectRestException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.commons.io.FileUtils;

/**
 * Lets the owner's other commands reach a run that is going on. It listens on loopback, and asks
 * for a token that is made for this run and lies in the state folder, which only the owner can
 * read.
 */
public final class WorkerListener implements AutoCloseable {
  private final ConnectEndpoint api;
  private final Path pointer;
  private final String authorization = "Bearer " + UUID.randomUUID();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;

  @SuppressWarnings("AddressSelection") // The host is an address, and no name.
  WorkerListener(ConnectEndpoint api, RunStateFolder folder) {
    this.api = api;
    pointer = RunStateFolder.pointer(folder.path());
    try {
      server = HttpServer.create(new InetSocketAddress(LocalServer.HOST, 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot listen on %s: %s".formatted(LocalServer.HOST, e), e);
    }
    server.setExecutor(threads);
    server.createContext("/", this::answer);
    server.start();
    try {
      Files.write(
          pointer,
          List.of(
              ProcessIdentity.of(ProcessHandle.current()),
              "http://%s:%s".formatted(LocalServer.HOST, server.getAddress().getPort()),
              authorization));
    } catch (IOException e) {
      close();
      throw folder.unusable(e);
    }
  }

  /** Empty unless a run has this state folder now. A run that was killed leaves its file behind. */
  public static Optional<ConnectCluster> find(Path state) {
    try {
      List<String> lines = Files.readAllLines(RunStateFolder.pointer(state));
      return lines.size() < 3 || ProcessIdentity.find(lines.get(0)).isEmpty()
          ? Optional.empty()
          : Optional.of(
              new ConnectCluster(
                  new ConnectClient(URI.create(lines.get(1)), Optional.of(lines.get(2)))));
    } catch (IOException noRun) {
      return Optional.empty();
    }
  }

  private void answer(HttpExchange exchange) throws IOException {
    int status = HttpURLConnection.HTTP_OK;
    Object answer;
    try {
      requireToken(exchange);
      answer =
          api.exchange(
              exchange.getRequestMethod(),
              exchange.getRequestURI().toString(),
              ConnectEndpoint.JSON.readTree(exchange.getRequestBody()));
    } catch (RuntimeException failure) {
      status =
          failure instanceof ConnectRestException refusal
              ? refusal.status()
              : HttpURLConnection.HTTP_INTERNAL_ERROR;
      answer = Map.of("message", UserException.describe(failure));
    }
    try (exchange) {
      byte[] body = ConnectEndpoint.JSON.writeValueAsBytes(answer);
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private void requireToken(HttpExchange exchange) {
    String given =
        Objects.requireNonNullElse(exchange.getRequestHeaders().getFirst("Authorization"), "");
    if (!MessageDigest.isEqual(
        authorization.getBytes(StandardCharsets.UTF_8), given.getBytes(StandardCharsets.UTF_8))) {
      throw new ConnectRestException(HttpURLConnection.HTTP_UNAUTHORIZED, "The token is wrong.");
    }
  }

  @Override
  public void close() {
    FileUtils.deleteQuietly(pointer.toFile());
    server.stop(0);
    threads.shutdown();
  }
}
