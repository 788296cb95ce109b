package io.rowtide.cli.command;

import io.rowtide.cli.server.LocalServer;
import io.rowtide.cluster.UserException;
import io.rowtide.console.ConsoleServer;
import io.rowtide.console.SsoProxy;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Serves the console until Ctrl-C. */
@Command(
    name = "console",
    description = "Serves a page that shows a cluster's mirrored tables, and makes and mends them.")
public final class ConsoleCommand extends Subcommand {
  private static final String PROXY_SECRET = "ROWTIDE_PROXY_SECRET";

  @Mixin private ConnectOptions connect = new ConnectOptions();

  @Option(names = "--port", description = "By default, ${DEFAULT-VALUE}.")
  private int port = 8090;

  @Option(names = "--host", description = "The address to listen on. By default, loopback.")
  private String host = LocalServer.HOST;

  @Option(
      names = "--url",
      description = "Where people reach it, if that is not the address and port.")
  private Optional<URI> url = Optional.empty();

  @Option(
      names = "--state",
      paramLabel = "FOLDER",
      description =
          "For its connections, sign-ins, history and audit log. By default, ${DEFAULT-VALUE}.")
  private Path state = Path.of(".rowtide", "console");

  @Option(
      names = "--sso-header",
      paramLabel = "NAME",
      description =
          "The header in which a proxy names the user. The proxy must also send "
              + SsoProxy.SECRET_HEADER
              + ", with the value of "
              + PROXY_SECRET
              + ".")
  private Optional<String> ssoHeader = Optional.empty();

  @Option(
      names = "--editors",
      split = ",",
      paramLabel = "USER",
      description = "The proxy's users who may act. The others are viewers.")
  private List<String> editors = List.of();

  @Override
  public Integer call() throws InterruptedException {

    String secret = terminal().environment().getOrDefault(PROXY_SECRET, "");
    if (ssoHeader.isPresent() && secret.length() < SsoProxy.SHORTEST_SECRET) {
      throw new UserException(
          "--sso-header needs %s to hold at least %s random characters, or anyone could send that header."
              .formatted(PROXY_SECRET, SsoProxy.SHORTEST_SECRET));
    } else if (url.filter(given -> given.getHost() == null).isPresent()
        || (url.isEmpty() && !host.equals(LocalServer.HOST))) {
      throw new UserException(
          "Say where people reach the console, as in --url https://rowtide.example.com. It answers to no other name.");
    }
    ConsoleServer.Options options =
        new ConsoleServer.Options(
            host, port, url, state, ssoHeader.map(header -> new SsoProxy(header, secret, editors)));
    try (ConsoleServer console = new ConsoleServer(connect.require(terminal()), options)) {
      Runtime.getRuntime().addShutdownHook(new Thread(console::close, "console-close"));
      out()
          .printf(
              "Sign in as an editor with this link, which works once:%n%n  %s%n%nCtrl-C ends the console. The mirrors go on.%n",
              console.ownersLink());
      Thread.currentThread().join();
    }
    return OK;
  }
}
