package io.rowtide.cli.command;

import io.rowtide.cluster.UserException;
import org.apache.commons.io.function.Uncheck;
import picocli.CommandLine.Option;

/** Asks before something is destroyed. */
final class ConfirmationOption {
  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask.")
  private boolean given;

  void require(Terminal terminal, String consequence) {
    if (given) {
      return;
    }
    terminal.err().print(consequence + " Go on? [y/N] ");
    terminal.err().flush();
    String answer = Uncheck.get(terminal.in()::readLine);
    if (answer == null || !answer.strip().matches("(?i)y(es)?")) {
      throw new UserException("Nothing was changed. Answer y, or add --yes.");
    }
  }
}
