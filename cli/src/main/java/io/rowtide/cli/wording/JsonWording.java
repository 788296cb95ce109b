package io.rowtide.cli.wording;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.ConnectWording;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.fault.RemedyStep.Action;
import org.jspecify.annotations.Nullable;

/**
 * Words remedies for connectors that were made from JSON, and that a command has named.
 *
 * @param connector the option that names one, with its value
 * @param options those that lead to its cluster
 */
public record JsonWording(String connector, String options) implements CommandWording {
  @Override
  public String order(RemedyStep step, @Nullable TableId table) {
    return switch (step.action()) {
      case REWRITE ->
          "run " + command(connector.startsWith("--sink") ? "rewrite" : "resolve", table);
      // The command release needs a file.
      case RELEASE -> "release it with " + command("resolve", table);
      default -> new ConnectWording().order(step, table);
    };
  }

  @Override
  public boolean endsInCommand(RemedyStep step) {
    return step.action() == Action.REWRITE || step.action() == Action.RELEASE;
  }

  @Override
  public String resume() {
    return "Resume its connectors through Connect's API.";
  }

  @Override
  public String command(String name, @Nullable TableId table) {
    return "rowtide %s %s%s%s"
        .formatted(name, connector, CommandWording.streamsOption(table), options);
  }
}
