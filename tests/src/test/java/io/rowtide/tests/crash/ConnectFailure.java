package io.rowtide.tests.crash;

import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The ways in which Connect fails a task by itself. No plugin can prevent them, so the suite counts
 * them and goes on. Any other failure ends it.
 */
enum ConnectFailure {
  /** Before the plugin is loaded, a worker asks the leader to fence older tasks, and only once. */
  LEADER_LOST(
      "the leader changed while it started",
      "DistributedHerder.*(fenceZombie|verifyTaskGeneration)"),
  PRODUCER_FENCED(
      "its producer was fenced", "ProducerFencedException|InvalidProducerEpochException"),
  COMMIT_REFUSED("the broker refused its producer's commit", "InvalidTxnStateException"),
  /** The only one outside exactly-once mode. The connector's new tasks replace it. */
  TOO_MANY_TASKS("it started between a lower tasks.max and the new tasks", "TooManyTasksException");

  private final String cause;
  private final Pattern trace;

  ConnectFailure(String cause, String trace) {
    this.cause = cause;
    this.trace = Pattern.compile(trace);
  }

  static Optional<ConnectFailure> of(String trace, boolean exactlyOnce) {
    return Stream.of(values())
        .filter(known -> exactlyOnce || known == TOO_MANY_TASKS)
        .filter(known -> !trace.contains("io.rowtide") && known.trace.matcher(trace).find())
        .findFirst();
  }

  @Override
  public String toString() {
    return cause;
  }
}
