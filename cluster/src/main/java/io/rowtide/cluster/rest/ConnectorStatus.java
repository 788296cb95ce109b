package io.rowtide.cluster.rest;

import io.rowtide.core.fault.TablesHeldException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the cluster last recorded about a connector and its tasks. */
public record ConnectorStatus(Instance connector, List<Instance> tasks) {
  /** The states of Connect's status API. */
  public enum State {
    UNASSIGNED,
    RUNNING,
    PAUSED,
    STOPPED,
    RESTARTING,
    FAILED,
    DESTROYED
  }

  /** The connector itself, or one task. Only a failed one has a trace. */
  public record Instance(State state, @Nullable String trace) {}

  /** Whether the connector and all its tasks are in this state. Only a stopped one has no task. */
  public boolean is(State state) {
    return tasks.isEmpty() == (state == State.STOPPED)
        && instances().allMatch(instance -> instance.state() == state);
  }

  /** Whether the connector and each of its tasks is paused, stopped or failed. */
  public boolean isIdle() {
    return instances()
        .map(Instance::state)
        .allMatch(List.of(State.PAUSED, State.STOPPED, State.FAILED)::contains);
  }

  /**
   * The status as far as it tells of the tasks' work. A connector that shows held tables stays
   * failed through a pause and a resume, which its tasks follow, so it takes their state.
   */
  public ConnectorStatus apartFromHeldTables() {
    if (!showsHeldTables()) {
      return this;
    }
    boolean paused = tasks.stream().anyMatch(task -> task.state() == State.PAUSED);
    return new ConnectorStatus(new Instance(paused ? State.PAUSED : State.RUNNING, null), tasks);
  }

  /** The trace of the connector, or of its first task, that has failed. */
  public Optional<String> failure() {
    return instances()
        .filter(instance -> instance.state() == State.FAILED)
        .map(instance -> String.valueOf(instance.trace()))
        .findFirst();
  }

  /** Whether the connector is failed only to show that its tasks hold, or have held, a table. */
  public boolean showsHeldTables() {
    return connector.state() == State.FAILED
        && TablesHeldException.isTrace(String.valueOf(connector.trace()));
  }

  private Stream<Instance> instances() {
    return Stream.concat(Stream.of(connector), tasks.stream());
  }
}
