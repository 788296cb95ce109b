package io.rowtide.cluster.status;

import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.SecretReferences;
import io.rowtide.cluster.config.SourceConnectorType;
import io.rowtide.core.chain.Position;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.sink.ledger.ChangeCounts;
import io.rowtide.sink.ledger.LedgerStatus;
import io.rowtide.sink.ledger.LedgerSummary;
import io.rowtide.source.capture.offset.TableState;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.connect.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/**
 * One table on its way to one sink, as far as Connect and the ledger know.
 *
 * @param source null if the topic is not from one of Rowtide's sources
 * @param sink null if none reads the topic
 * @param offset the table's part of the source's stored offset
 * @param sourceFaults those that the source has stored for this table, or for all of its tables
 * @param sinkFaults those that hold every table of the sink
 * @param ledgerFailure why the ledger could not be read
 * @param departed whether the source still chooses the table, and yet its offset has lost it
 */
public record MirroredTable(
    TableId table,
    String topic,
    @Nullable DeployedConnector source,
    @Nullable DeployedConnector sink,
    @Nullable TableState offset,
    List<Fault> sourceFaults,
    @Nullable LedgerSummary ledger,
    List<Fault> sinkFaults,
    @Nullable RuntimeException ledgerFailure,
    boolean departed) {

  /** The worst comes first. */
  public enum State {
    BLOCKED,
    FAILED,
    OUTAGE,
    GAP,
    FLAGGED,
    REWRITE_DUE,
    ORPHANED,
    STALE,
    UNREAD,
    PAUSED,
    UNKNOWN,
    SNAPSHOTTING,
    WAITING,
    BEHIND,
    RUNNING,
    CURRENT;

    public boolean isTrouble() {
      return compareTo(UNREAD) <= 0;
    }

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  MirroredTable toward(
      DeployedConnector reader, @Nullable LedgerSummary entry, @Nullable RuntimeException failure) {
    return new MirroredTable(
        table, topic, source, reader, offset, sourceFaults, entry, sinkFaults, failure, departed);
  }

  MirroredTable withSinkFaults(List<Fault> faults) {
    return new MirroredTable(
        table, topic, source, sink, offset, sourceFaults, ledger, faults, ledgerFailure, departed);
  }

  /** The same, had its source sent nothing after an earlier offset. */
  MirroredTable at(TableState earlier) {
    return new MirroredTable(
        table,
        topic,
        source,
        sink,
        earlier,
        sourceFaults,
        ledger,
        sinkFaults,
        ledgerFailure,
        departed);
  }

  /** How long its changes may wait for their commit. */
  public Duration commitInterval() {
    return sink == null ? Duration.ZERO : sink.config().commitInterval();
  }

  public State state() {
    String recorded = ledger == null ? "" : ledger.status().state();
    if (recorded.equals(LedgerStatus.BLOCKED) || isBlockedAtSource() || blocks(sinkFaults)) {
      return State.BLOCKED;
    } else if (recorded.equals(LedgerStatus.ORPHANED) || (departed && failure().isEmpty())) {
      return State.ORPHANED;
    } else if (failure().isPresent()) {
      return State.FAILED;
    } else if (faults().stream().anyMatch(fault -> fault.kind() == FaultKind.OUTAGE)) {
      return State.OUTAGE;
    } else if (recorded.equals(LedgerStatus.REWRITE_DUE)) {
      return State.REWRITE_DUE;
    } else if (ledger != null && ledger.status().reason() != null) {
      return recorded.equals(LedgerStatus.GAP) ? State.GAP : State.FLAGGED;
    } else if (MirrorFaults.hasLostSnapshot(this)) {
      return State.GAP;
    } else if (sink == null) {
      return State.UNREAD;
    } else if (connectors().anyMatch(DeployedConnector::isHalted)) {
      return State.PAUSED;
    } else if (faults().stream().anyMatch(fault -> fault.kind() == FaultKind.WAIT)) {
      return State.WAITING;
    } else if (TableSchedule.isStale(this)) {
      return State.STALE;
    } else if (ledgerFailure != null) {
      return State.UNKNOWN;
    } else if (ledger == null || !connectors().allMatch(DeployedConnector::isRunning)) {
      return State.WAITING;
    } else if (ledger.snapshotting()) {
      return State.SNAPSHOTTING;
    } else if (offset == null) {
      return State.RUNNING;
    }
    return !awaitsSnapshot() && !offset.compared().due() && hasApplied(offset)
        ? State.CURRENT
        : State.BEHIND;
  }

  public boolean isBlocked() {
    return state() == State.BLOCKED;
  }

  /**
   * Whether a fault keeps the source's changes from the mirror, which goes on once that is gone.
   */
  public boolean isHeld() {
    return List.of(State.BLOCKED, State.OUTAGE, State.GAP).contains(state());
  }

  /** All that is known to be wrong with it, the source's faults first. */
  public List<Fault> faults() {
    return Stream.concat(MirrorFaults.atSource(this).stream(), MirrorFaults.atSink(this).stream())
        .toList();
  }

  /** A fault that leaves its rows right and flowing, and so has no bearing on its state. */
  public Optional<Fault> warning() {
    return ledger == null ? Optional.empty() : ledger.warning();
  }

  boolean isBlockedAtSource() {
    return blocks(sourceFaults);
  }

  private static boolean blocks(List<Fault> faults) {
    return faults.stream()
        .anyMatch(fault -> fault.kind() != FaultKind.OUTAGE && fault.kind() != FaultKind.WAIT);
  }

  /** Whether its sink has events to apply, and the ledger gives no reason for that. */
  public boolean awaitsSink() {
    return offset != null
        && !hasApplied(offset)
        && (ledger == null
            || !(ledger.status().is(LedgerStatus.BLOCKED) || ledger.status().is(LedgerStatus.GAP)));
  }

  public boolean isOrphaned() {
    return state() == State.ORPHANED;
  }

  public @Nullable String ledgerProblem() {
    return ledgerFailure == null ? null : ledgerFailure.getMessage();
  }

  /** Whether the ledger is only out of reach for now, as in a DuckDB file that a sink has open. */
  public boolean isLedgerBusy() {
    return ledgerFailure instanceof RetriableException;
  }

  /** Whether the source has a snapshot to begin or to end, by its offset or by its config. */
  public boolean awaitsSnapshot() {
    if (offset == null || source == null) {
      return false;
    }
    return SecretReferences.isReference(
            source.config().get(ConnectorConfig.SNAPSHOT_VERSION, table))
        ? offset.cursor() != null
        : !hasSentLatestSnapshot();
  }

  /** Whether the source's offset shows nothing yet of a snapshot that is due. */
  public boolean awaitsSnapshotStart() {
    if (offset == null || source == null) {
      return source != null;
    }
    List<String> cursor = offset.cursor();
    String version = source.config().snapshotVersion(table);
    return (cursor != null && cursor.isEmpty())
        || !(SecretReferences.isReference(version) || offset.version().equals(version));
  }

  /** Whether the mirror has every event up to that point of its source's. */
  public boolean hasApplied(TableState point) {
    if (point.last().equals(Position.START) || ledger == null) {
      return point.last().equals(Position.START);
    }
    Position mark = ledger.mark();
    return mark == null ? ledger.seq() >= point.seq() : !point.last().isAfter(mark);
  }

  /** Whether Kafka has all of the snapshot that the source's present config asks for. */
  public boolean hasSentLatestSnapshot() {
    return source != null
        && offset != null
        && offset.cursor() == null
        && offset.version().equals(source.config().snapshotVersion(table));
  }

  /** A time before which the source has no change that the mirror lacks. */
  public Optional<Instant> currentAsOf() {
    long micros = offset != null && hasApplied(offset) ? offset.asOf() : 0;
    if (ledger != null
        && !ledger.snapshotting()
        && !awaitsSnapshot()
        && (offset == null || !offset.compared().applies())
        && (source == null || !source.config().isPolled())) {
      micros = Math.max(micros, ledger.sourceTimeMs() * 1000);
    }
    return micros == 0
        ? Optional.empty()
        : Optional.of(Instant.EPOCH.plus(micros, ChronoUnit.MICROS));
  }

  /** Its ledger entry, for a caller that has seen that there is one. */
  public LedgerSummary requireLedger() {
    return Objects.requireNonNull(ledger);
  }

  /** Empty until it has a mirror. A fault that comes before that has a ledger entry of its own. */
  public String mirrorName() {
    return ledger == null || ledger.isOnlyFault() ? "" : ledger.mirror().toString();
  }

  /** Its value in a shared mirror, once it has a part in one. */
  public Optional<String> shard() {
    return Optional.ofNullable(ledger)
        .map(LedgerSummary::shard)
        .filter(value -> !value.isEmpty() && !mirrorName().isEmpty());
  }

  public ChangeCounts counts() {
    return ledger == null ? ChangeCounts.NONE : ledger.counts();
  }

  /** In a replication file's words. */
  public String strategy() {
    SourceConnectorType capture = source == null ? null : source.config().capture().orElse(null);
    if (source == null || capture == null) {
      return "topic";
    }
    String mode = source.config().get("mode", table).toLowerCase(Locale.ROOT).replace('_', '-');
    return switch (capture) {
      case LOG -> "change-capture";
      case TRIGGER -> "trigger";
      case QUERY -> mode.isEmpty() ? "incremental" : mode;
      case FILE, HTTP ->
          !mode.matches("|compare")
              ? mode
              : source.config().get("key.columns", table).isEmpty() ? "full-refresh" : "compare";
    };
  }

  /** Empty if it has no source, as the sink's name is with no sink. */
  public String sourceName() {
    return source == null ? "" : source.name();
  }

  public String sinkName() {
    return sink == null ? "" : sink.name();
  }

  public Stream<DeployedConnector> connectors() {
    return Stream.of(source, sink).filter(Objects::nonNull);
  }

  Optional<String> failure() {
    return connectors().flatMap(connector -> connector.failure().stream()).findFirst();
  }
}
