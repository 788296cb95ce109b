package io.rowtide.cluster.admin;

import io.rowtide.cluster.rest.ConnectClient;
import io.rowtide.cluster.rest.ConnectRestException;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.MirroredTables;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.TablesHeldException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Keeps Connect's status true. A connector can show that tables are held, but only a restart takes
 * that back. So it is restarted, without its tasks, once its trace names no fault that is left.
 */
public final class HeldStatusRefresher {
  /** Longer than a sink that works takes over one batch. */
  public static final Duration LONG_STALL = Duration.ofSeconds(30);

  /** A trace that comes back after each restart must not be cleared again and again. */
  private static final Duration INTERVAL = Duration.ofSeconds(30);

  private record Trace(String connector, String text) {}

  /**
   * How far each table with events to apply has come, by topic, and since when one has stood so.
   */
  private record Stall(Map<String, Long> seqs, Instant since) {}

  private final ConnectClient client;
  private final Map<Trace, Instant> restarted = new HashMap<>();
  private final Set<String> refusals = new LinkedHashSet<>();
  private Map<Trace, Stall> stalls = Map.of();

  public HeldStatusRefresher(ConnectCluster cluster) {
    client = cluster.client();
  }

  /** Restarts each connector whose trace names no stored fault. One that is right will return. */
  public void clear(MirroredTables mirrors) {
    unexplained(mirrors).forEach(this::restart);
  }

  /**
   * The same for one of a series of readings. It spares a sink with a table that has stood still
   * since the last, since its trace may be of a fault that the ledger could not take.
   *
   * @return whether it has restarted any
   */
  public boolean refresh(MirroredTables mirrors) {
    boolean any = false;
    Map<Trace, Stall> found = new HashMap<>();
    for (Trace trace : unexplained(mirrors)) {
      Map<String, Long> seqs = new HashMap<>();
      mirrors.all().stream()
          .filter(mirror -> mirror.sinkName().equals(trace.connector()) && mirror.awaitsSink())
          .forEach(
              mirror ->
                  seqs.put(mirror.topic(), mirror.ledger() == null ? 0 : mirror.ledger().seq()));
      Stall before =
          stalls.getOrDefault(trace, new Stall(Map.copyOf(seqs), nextCommit(trace, mirrors)));
      seqs.entrySet().retainAll(before.seqs().entrySet());
      if (seqs.isEmpty()) {
        any |= restart(trace);
      } else {
        found.put(trace, new Stall(seqs, before.since()));
      }
    }
    stalls = found;
    return any;
  }

  /** Whether another reading may show that a trace is out of date. */
  public boolean isInDoubt() {
    return !stalls.isEmpty();
  }

  /** The traces that have been spared for so long, unless the tables' states tell of them. */
  public List<String> unrecordedFaults(Duration atLeast) {
    return stalls.entrySet().stream()
        .filter(each -> !each.getValue().since().plus(atLeast).isAfter(Instant.now()))
        .map(Map.Entry::getKey)
        .filter(trace -> TablesHeldException.faultsOfAllTablesIn(trace.text()).isEmpty())
        .map(
            trace ->
                "%s: A table stands still, and Connect last showed this. %s"
                    .formatted(trace.connector(), trace.text()))
        .toList();
  }

  /** What to tell the user about the restarts that Connect has refused. */
  public List<String> refusals() {
    return List.copyOf(refusals);
  }

  /** Until then, a table that stands still may only be waiting its turn. */
  private static Instant nextCommit(Trace trace, MirroredTables mirrors) {
    return Instant.now()
        .plus(
            DeployedConnector.configOf(trace.connector(), mirrors.connectors())
                .orElseThrow()
                .commitInterval());
  }

  private boolean restart(Trace trace) {
    Instant now = Instant.now();
    restarted.values().removeIf(time -> time.plus(INTERVAL).isBefore(now));
    if (restarted.putIfAbsent(trace, now) == null) {
      try {
        client.restartInstance(trace.connector());
        return true;
      } catch (ConnectRestException | UncheckedIOException refused) {
        refusals.add(
            "Connect shows %s as failed, for a fault that is gone. Restarting the connector clears that, but it could not be done from here."
                .formatted(trace.connector()));
      }
    }
    return false;
  }

  private static List<Trace> unexplained(MirroredTables mirrors) {
    List<Trace> traces = new ArrayList<>();
    for (DeployedConnector connector : mirrors.connectors()) {
      String trace = connector.heldTablesTrace().orElse(null);
      if (trace != null
          && mirrors
              .faultsOf(connector)
              .filter(all -> all.stream().noneMatch(fault -> names(trace, fault)))
              .isPresent()) {
        traces.add(new Trace(connector.name(), trace));
      }
    }
    return traces;
  }

  /** An outage's words differ from try to try. */
  private static boolean names(String trace, Fault fault) {
    return trace.contains(fault.cause())
        || (fault.kind() == FaultKind.OUTAGE
            && TablesHeldException.faultsOfAllTablesIn(trace).stream()
                .anyMatch(each -> each.kind() == FaultKind.OUTAGE));
  }
}
