package io.rowtide.cli.command;

import io.rowtide.cli.replication.RemovedShards;
import io.rowtide.cluster.UserException;
import java.util.Locale;
import java.util.Optional;
import picocli.CommandLine.Option;

/** Asks what becomes of the rows of a source that has left a file. No answer is the default. */
final class RemovedRowsOption {
  @Option(
      names = "--removed-rows",
      paramLabel = "keep|delete",
      description = "What to do with the rows of a source that the file no longer has.")
  private Optional<String> given = Optional.empty();

  boolean deletes(Terminal terminal, RemovedShards removed) {
    String answer =
        given.orElseGet(
            () ->
                terminal.ask(
                    "The file no longer has the source %s. Keep or delete its rows? [keep/delete]"
                        .formatted(removed.names())));
    return switch (answer.strip().toLowerCase(Locale.ROOT)) {
      case "keep" -> false;
      case "delete" -> true;
      default ->
          throw new UserException(
              "Nothing was changed. Answer keep or delete, or add --removed-rows with that word.");
    };
  }
}
