package io.rowtide.cli;

import io.rowtide.cli.command.ApplyCommand;
import io.rowtide.cli.command.ConsoleCommand;
import io.rowtide.cli.command.PauseCommand;
import io.rowtide.cli.command.PlanCommand;
import io.rowtide.cli.command.ReleaseCommand;
import io.rowtide.cli.command.ResnapshotCommand;
import io.rowtide.cli.command.ResolveCommand;
import io.rowtide.cli.command.ResumeCommand;
import io.rowtide.cli.command.RewriteCommand;
import io.rowtide.cli.command.RunCommand;
import io.rowtide.cli.command.StatusCommand;
import io.rowtide.cli.command.SyncCommand;
import io.rowtide.cli.command.TeardownCommand;
import io.rowtide.cli.command.Terminal;
import io.rowtide.cli.command.VerifyCommand;
import io.rowtide.cli.demo.DemoCommand;
import io.rowtide.cluster.UserException;
import io.rowtide.core.Version;
import io.rowtide.core.settings.AllowedFolders;
import io.rowtide.smt.event.FatalTransformError;
import java.util.logging.LogManager;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The entry point. It exits 2 on an error, which leaves 1 to mean that a mirror differs. */
@Command(
    name = "rowtide",
    description = "Mirrors database tables through Kafka Connect.",
    subcommands = {
      PlanCommand.class,
      RunCommand.class,
      VerifyCommand.class,
      ApplyCommand.class,
      StatusCommand.class,
      PauseCommand.class,
      ResumeCommand.class,
      SyncCommand.class,
      ResolveCommand.class,
      ResnapshotCommand.class,
      ReleaseCommand.class,
      RewriteCommand.class,
      TeardownCommand.class,
      ConsoleCommand.class,
      DemoCommand.class
    },
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT)
public final class RowtideCommand {
  private static final int ERROR = 2;

  private final Terminal terminal;

  private RowtideCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  public static void main(String[] arguments) {
    // Only a run keeps a log, and in a file.
    LogManager.getLogManager().reset();
    System.exit(execute(Terminal.system(), arguments));
  }

  /** Returns the exit code. */
  public static int execute(Terminal terminal, String... arguments) {
    // A console's configs come from its editors, who may not own this machine.
    if (arguments.length > 0 && arguments[0].matches("(?!console|demo)[a-z]+")) {
      AllowedFolders.lift();
    }
    CommandLine command =
        new CommandLine(new RowtideCommand(terminal)).setOut(terminal.out()).setErr(terminal.err());
    command.getCommandSpec().version("rowtide " + Version.CURRENT);
    command.setExecutionExceptionHandler((failure, failed, parsed) -> report(failure, terminal));
    try {
      return command.execute(arguments);
    } catch (FatalTransformError | OutOfMemoryError | LinkageError failure) {
      // The JVM would exit with 1.
      return report(failure, terminal);
    }
  }

  public Terminal terminal() {
    return terminal;
  }

  private static int report(Throwable failure, Terminal terminal) {
    if (!isShuttingDown()) {
      terminal.err().println("rowtide: " + UserException.describe(failure));
    }
    return ERROR;
  }

  /**
   * Ctrl-C also ends the tasks and servers, and the failures that follow from that are not news.
   */
  private static boolean isShuttingDown() {
    try {
      Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
      return false;
    } catch (IllegalStateException shuttingDown) {
      return true;
    }
  }
}
