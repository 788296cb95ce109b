package io.rowtide.cli.demo;

import io.rowtide.cli.Installation;
import io.rowtide.cli.ProgressLine;
import io.rowtide.cli.demo.DemoOrders.Content;
import io.rowtide.cli.server.Workspace;
import io.rowtide.cluster.Waiter;
import io.rowtide.console.ConsoleServer;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Exits 0 only if the mirror ends equal to the source. */
@Command(
    name = "demo",
    description = "Mirrors 50,000 orders on a local Kafka, Connect worker and PostgreSQL.")
public final class DemoCommand implements Callable<Integer> {
  private static final int ORDERS = 50_000;
  private static final Duration CATCH_UP_LIMIT = Duration.ofMinutes(5);
  private static final Duration PROGRESS_INTERVAL = Duration.ofMillis(500);

  private final PrintWriter out = new PrintWriter(System.out, true, StandardCharsets.UTF_8);

  @Option(names = "--keep", description = "Leave it running until Ctrl-C, with the console.")
  private boolean keep;

  @Override
  public Integer call() throws SQLException, InterruptedException {
    try (Workspace workspace = new Workspace(Installation.scratch().resolve("demo-logs"))) {
      out.println("Starting PostgreSQL, Kafka and a Connect worker on loopback.");
      DemoStack stack = new DemoStack(workspace);
      stack.start();
      boolean equal;
      try (Connection source = stack.source();
          Connection mirror = stack.mirror()) {
        equal = mirror(stack, new DemoOrders(source), new DemoOrders(mirror));
      }
      if (keep) {
        try (ConsoleServer console = stack.console(workspace.resolve("console"))) {
          out.printf(
              "%nConsole  %s%n%s%nChange the source and watch the mirror. Ctrl-C ends it.%n",
              console.ownersLink(), stack.addresses());
          Thread.currentThread().join();
        }
      }
      return equal ? 0 : 1;
    }
  }

  private boolean mirror(DemoStack stack, DemoOrders source, DemoOrders mirror)
      throws SQLException {
    source.create();
    out.printf("Loaded %,d orders into the source.%n", source.insert(ORDERS));
    stack.createConnectors();
    if (catchUp("Snapshot", stack, source.content(), mirror)) {
      out.printf(
          "Inserted %,d orders, updated %,d and deleted %,d.%n",
          source.insert(1_000), source.shipEvery(25), source.deleteEvery(100));
      catchUp("Changes", stack, source.content(), mirror);
    }
    return compare(source.content(), mirror.content());
  }

  private boolean catchUp(String phase, DemoStack stack, Content wanted, DemoOrders mirror) {
    try (ProgressLine progress = new ProgressLine(out)) {
      return Waiter.until(
          CATCH_UP_LIMIT,
          PROGRESS_INTERVAL,
          () -> {
            stack.requireNoFailure();
            Content found = mirror.content();
            progress.show("%s: %,d of %,d rows".formatted(phase, found.rows(), wanted.rows()));
            return found.equals(wanted);
          });
    }
  }

  private boolean compare(Content source, Content mirror) {
    out.printf("Source: %,d rows, digest %s%n", source.rows(), source.digest());
    out.printf("Mirror: %,d rows, digest %s%n", mirror.rows(), mirror.digest());
    boolean equal = source.equals(mirror);
    out.println(equal ? "The mirror equals the source." : "The mirror DIFFERS from the source.");
    return equal;
  }
}
