package io.rowtide.cli.command;

import io.rowtide.cluster.UserException;
import picocli.CommandLine.Option;

/** Asks before something is destroyed. */
final class ConfirmationOption {
  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask.")
  private boolean given;

  boolean isGiven() {
    return given;
  }

  void require(Terminal terminal, String consequence) {
    if (!given && !terminal.confirms(consequence)) {
      throw new UserException("Nothing was changed. Answer y, or add --yes.");
    }
  }
}
