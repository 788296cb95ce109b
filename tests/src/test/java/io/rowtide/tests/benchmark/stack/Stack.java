package io.rowtide.tests.benchmark.stack;

import io.rowtide.cli.Installation;
import io.rowtide.cli.server.KafkaBroker;
import io.rowtide.cli.server.KafkaOptions;
import io.rowtide.cli.server.Workspace;
import io.rowtide.tests.fixture.Engine;
import java.nio.file.Path;
import java.util.Map;

/** Fresh servers: a source, a target and a broker, for which workers come and go. */
public record Stack(
    Workspace workspace,
    Path logs,
    Source source,
    Target target,
    Engine from,
    Engine to,
    KafkaBroker broker)
    implements AutoCloseable {
  /** Holds results, logs and profiles. It is outside {@code target}, so a clean build spares it. */
  public static final Path FOLDER = Installation.home().resolve(".benchmark");

  /** With {@code statistics}, PostgreSQL times each statement. */
  public static Stack start(String name, Source source, Target target, boolean statistics) {
    Stack stack = open(name, source, target, statistics);
    try {
      stack.broker().start();
      BrokerWarmUp.run(stack.broker());
      return stack;
    } catch (RuntimeException failure) {
      stack.close();
      throw failure;
    }
  }

  /** Starts the databases alone. */
  public static Stack withIdleBroker(String name, Source source, Target target) {
    return open(name, source, target, false);
  }

  private static Stack open(String name, Source source, Target target, boolean statistics) {
    Path logs = FOLDER.resolve("logs").resolve(name);
    System.out.printf("%s (logs in %s)%n", name, logs);
    Map<String, String> postgres =
        statistics ? Map.of("shared_preload_libraries", "pg_stat_statements") : Map.of();
    Workspace workspace = new Workspace(logs);
    try {
      Engine from = source.start(workspace, postgres);
      Engine to = target.start(workspace, postgres);
      // A trial's topics are gone before the next one's clock starts.
      KafkaOptions options = new KafkaOptions().set("log.segment.delete.delay.ms", 1000);
      KafkaBroker broker = new KafkaBroker(workspace, "broker", options);
      return new Stack(workspace, logs, source, target, from, to, broker);
    } catch (RuntimeException failure) {
      workspace.close();
      throw failure;
    }
  }

  @Override
  public void close() {
    workspace.close();
  }
}
