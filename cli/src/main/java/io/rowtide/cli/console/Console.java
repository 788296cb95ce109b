package io.rowtide.cli.console;

import com.fasterxml.jackson.core.JacksonException;
import io.javalin.Javalin;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import io.javalin.util.JavalinBindException;
import io.rowtide.cli.Refusal;
import io.rowtide.cli.cluster.Cluster;
import io.rowtide.cli.console.access.AuditLog;
import io.rowtide.cli.console.access.Guard;
import io.rowtide.cli.console.access.Proxy;
import io.rowtide.cli.console.access.SignIns;
import io.rowtide.cli.console.access.User;
import io.rowtide.cli.console.connection.Connections;
import io.rowtide.cli.console.watch.Watcher;
import io.rowtide.cli.console.wizard.Wizard;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A view of a cluster and its ledgers. Nothing that runs depends on it. */
public final class Console implements AutoCloseable {
  /**
   * Where it listens, and whom it lets in.
   *
   * @param url where people reach it, if that is not on loopback
   */
  public record Options(
      String host, int port, Optional<URI> url, Path state, Optional<Proxy> proxy) {}

  private static final Logger log = LoggerFactory.getLogger(Console.class);

  private static final int MOST_BODY_BYTES = 1 << 20;

  private final Options options;
  private final Connections connections;
  private final SignIns signIns;
  private final Watcher watcher;
  private final Actions actions;
  private final Javalin server;

  public Console(Cluster cluster, Options options) {
    this.options = options;
    PrivateFolder folder = new PrivateFolder(options.state());
    connections = new Connections(folder);
    signIns = new SignIns(folder);
    watcher = new Watcher(cluster, connections);
    actions = new Actions(cluster, connections, watcher);
    Guard guard = new Guard(signIns, new AuditLog(folder), options.url(), options.proxy());
    server =
        Javalin.create(
            config -> {
              config.startup.showJavalinBanner = false;
              config.http.maxRequestSize = MOST_BODY_BYTES;
              config.staticFiles.add("/io/rowtide/cli/console/pages");
              guard.protect(config.routes);
              new MirrorRoutes(watcher, actions, connections, guard).addTo(config.routes);
              new SetupRoutes(connections, new Wizard(cluster, connections)).addTo(config.routes);
              answerFailures(config.routes);
            });
    try {
      server.start(options.host(), options.port());
    } catch (JavalinBindException taken) {
      throw new Refusal(
          "Cannot listen on %s:%s. Choose another --port."
              .formatted(options.host(), options.port()));
    }
    watcher.start();
  }

  public Connections connections() {
    return connections;
  }

  public URI url() {
    return options
        .url()
        .orElseGet(() -> URI.create("http://" + options.host() + ":" + server.port()));
  }

  /** For whoever has started it. */
  public URI ownersLink() {
    return url()
        .resolve(
            "/#/sign-in/"
                + signIns.invite(new User(System.getProperty("user.name"), User.Role.EDITOR)));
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
            answer(context, HttpStatus.UNPROCESSABLE_CONTENT, Refusal.wordsFor(failure)));
  }

  /**
   * A stream's request can be gone by now. Javalin would bring that failure back here, for ever.
   */
  private static void answer(Context context, HttpStatus status, String message) {
    try {
      Guard.refuse(context, status, message);
    } catch (RuntimeException gone) {
      log.debug("A request has gone before its answer: {}", message);
    }
  }

  @Override
  public void close() {
    watcher.close();
    actions.close();
    server.stop();
  }
}
