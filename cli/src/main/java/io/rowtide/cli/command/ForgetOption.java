package io.rowtide.cli.command;

import picocli.CommandLine.Option;

/** Lets a command remove one of several sources whose database it cannot clean up. */
final class ForgetOption {
  @Option(
      names = "--forget-unreachable",
      description =
          "Remove one of several sources even if its slot or triggers cannot be removed, as when its database is gone.")
  private boolean given;

  boolean isGiven() {
    return given;
  }
}
