package io.rowtide.cli;

import io.rowtide.cli.demo.DemoCommand;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The entry point. It exits 2 on an error, which leaves 1 to mean that a mirror differs. */
@Command(
    name = "rowtide",
    description = "Mirrors database tables through Kafka Connect.",
    subcommands = DemoCommand.class,
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT)
public final class RowtideCommand {
  private static final int ERROR = 2;

  private RowtideCommand() {}

  public static void main(String[] arguments) {
    CommandLine command = new CommandLine(new RowtideCommand());
    command.getCommandSpec().version("rowtide " + Installation.version());
    command.setExecutionExceptionHandler(
        (failure, failed, parsed) -> {
          if (!isShuttingDown()) {
            failed.getErr().println("rowtide: " + failure.getMessage());
          }
          return ERROR;
        });
    System.exit(command.execute(arguments));
  }

  /** Ctrl-C also ends the servers, and the failures that follow from that are not news. */
  private static boolean isShuttingDown() {
    try {
      Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
      return false;
    } catch (IllegalStateException shuttingDown) {
      return true;
    }
  }
}
