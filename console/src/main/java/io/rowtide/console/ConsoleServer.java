package io.rowtide.console;

import com.fasterxml.jackson.core.JacksonException;
import io.javalin.Javalin;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import io.javalin.util.JavalinBindException;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.console.access.AccessControl;
import io.rowtide.console.access.AuditLog;
import io.rowtide.console.access.ConsoleUser;
import io.rowtide.console.access.SignInTokens;
import io.rowtide.console.change.ClusterChanges;
import io.rowtide.console.connection.ConnectionEditRoutes;
import io.rowtide.console.connection.ConnectionRegistry;
import io.rowtide.console.connection.RegisteredConnection;
import io.rowtide.console.mirror.ConsoleWording;
import io.rowtide.console.mirror.MirrorRoutes;
import io.rowtide.console.setup.SetupRoutes;
import io.rowtide.console.state.ConsoleStateFolder;
import io.rowtide.console.watch.ClusterWatcher;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A view of a cluster and its ledgers. Nothing that runs depends on it. */
public final class ConsoleServer implements AutoCloseable {
  /**
   * Where it listens, and whom it lets in.
   *
   * @param url where people reach it, if that is not on loopback
   */
  public record Options(
      String host, int port, Optional<URI> url, Path state, Optional<SsoProxy> proxy) {}

  private static final Logger log = LoggerFactory.getLogger(ConsoleServer.class);

  private static final int MOST_BODY_BYTES = 1 << 20;

  private final Options options;
  private final ConnectionRegistry connections;
  private final SignInTokens signIns;
  private final ClusterWatcher watcher;
  private final MirrorRoutes mirrorRoutes;
  private final Javalin server;

  public ConsoleServer(ConnectCluster cluster, Options options) {
    this.options = options;
    ConsoleStateFolder folder = new ConsoleStateFolder(options.state());
    connections = new ConnectionRegistry(folder);
    signIns = new SignInTokens(folder);
    watcher = new ClusterWatcher(cluster, connections, new ConsoleWording(), folder);
    ClusterChanges changes = new ClusterChanges(cluster, watcher);

    AccessControl access =
        new AccessControl(
            signIns,
            new AuditLog(folder),
            options.url(),
            context -> options.proxy().flatMap(proxy -> proxy.userOf(context::header)));
    mirrorRoutes = new MirrorRoutes(changes, watcher, connections, access);
    server =
        Javalin.create(
            config -> {
              config.startup.showJavalinBanner = false;
              config.http.maxRequestSize = MOST_BODY_BYTES;
              config.staticFiles.add("/io/rowtide/console/pages");
              access.protect(config.routes);
              mirrorRoutes.addTo(config.routes);
              new ConnectionEditRoutes(connections, changes, watcher).addTo(config.routes);
              new SetupRoutes(cluster, connections).addTo(config.routes);
              answerFailures(config.routes);
            });
    try {
      server.start(options.host(), options.port());
    } catch (JavalinBindException taken) {
      throw new UserException(
          "Cannot listen on %s:%s. Choose another --port."
              .formatted(options.host(), options.port()));
    }
    watcher.start();
  }

  public ConnectionRegistry connections() {
    return connections;
  }

  /** Registers a database whose connectors have the same URL and password. */
  public void addConnection(String name, String url, String user, String password) {
    connections.put(new RegisteredConnection(name, url, user, password, "", ""));
  }

  public URI url() {
    return options
        .url()
        .orElseGet(() -> URI.create("http://" + options.host() + ":" + server.port()));
  }

  /** For whoever has started it. */
  public URI ownersLink() {
    ConsoleUser owner = new ConsoleUser(System.getProperty("user.name"), ConsoleUser.Role.EDITOR);
    return url().resolve("/#/sign-in/" + signIns.invite(owner));
  }

  /** A parser's message could quote the request, and with it a password. */
  private static void answerFailures(RoutesConfig routes) {
    routes.exception(
        HttpResponseException.class,
        (refused, context) ->
            answer(
                context,
                HttpStatus.forStatus(refused.getStatus()),
                String.valueOf(refused.getMessage())));
    routes.exception(
        JacksonException.class,
        (malformed, context) ->
            answer(context, HttpStatus.BAD_REQUEST, "The request is not JSON of the right form."));
    routes.exception(
        Exception.class,
        (failure, context) ->
            answer(context, HttpStatus.UNPROCESSABLE_CONTENT, UserException.describe(failure)));
  }

  /**
   * A stream's request can be gone by now. Javalin would bring that failure back here, for ever.
   */
  private static void answer(Context context, HttpStatus status, String message) {
    try {
      context.status(status).json(Map.of("error", message));
    } catch (RuntimeException gone) {
      log.debug("A request has gone before its answer: {}", message);
    }
  }

  @Override
  public void close() {
    watcher.close();
    mirrorRoutes.close();
    server.stop();
  }
}
