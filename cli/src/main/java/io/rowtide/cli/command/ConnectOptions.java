package io.rowtide.cli.command;

import io.rowtide.cli.wording.ShellWord;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.rest.ConnectClient;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Option;

/** How to reach a cluster. A secret comes from the environment, where other users cannot see it. */
final class ConnectOptions {
  private static final String URL = "ROWTIDE_CONNECT";
  private static final String PASSWORD = "ROWTIDE_CONNECT_PASSWORD";
  private static final String TOKEN = "ROWTIDE_CONNECT_TOKEN";

  @Option(
      names = "--connect",
      paramLabel = "URL",
      description =
          "A worker's REST API. By default, the variable "
              + URL
              + ". A bearer token is taken from "
              + TOKEN
              + ".")
  private Optional<String> url = Optional.empty();

  @Option(
      names = "--user",
      paramLabel = "NAME",
      description = "For basic authentication, with the password in " + PASSWORD + ".")
  private Optional<String> user = Optional.empty();

  Optional<ConnectCluster> find(Terminal terminal) {
    Map<String, String> environment = terminal.environment();
    return url.or(() -> Optional.ofNullable(environment.get(URL)))
        .map(typed -> new ConnectClient(address(typed.strip()), authorization(environment)))
        .map(ConnectCluster::new);
  }

  ConnectCluster require(Terminal terminal) {
    return find(terminal).orElseThrow(ConnectOptions::unnamed);
  }

  static UserException unnamed() {
    return new UserException(
        "Name the cluster with --connect, as in --connect http://localhost:8083.");
  }

  static boolean isNamedIn(Map<String, String> environment) {
    return environment.containsKey(URL);
  }

  /** As they were given, for another command line. */
  String typed() {
    return url.map(each -> " --connect " + ShellWord.of(each.strip())).orElse("")
        + user.map(each -> " --user " + ShellWord.of(each)).orElse("");
  }

  private Optional<String> authorization(Map<String, String> environment) {
    if (user.isEmpty()) {
      return Optional.ofNullable(environment.get(TOKEN)).map(token -> "Bearer " + token.strip());
    }
    String password = environment.get(PASSWORD);
    if (password == null) {
      throw new UserException(
          "Put the password of %s in the environment variable %s.".formatted(user.get(), PASSWORD));
    }
    return Optional.of(ConnectClient.basic(user.get(), password));
  }

  private static URI address(String typed) {
    if (!typed.matches("(?i)(https?://)?[\\w.:\\[\\]-]+(/[\\w./~-]*)?")) {
      throw new UserException(
          "Write --connect as http://host:port, with no login in it. That goes in --user and %s."
              .formatted(PASSWORD));
    }
    return URI.create(typed.contains("://") ? typed : "http://" + typed);
  }
}
