package io.rowtide.cluster.status;

import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.SecretReferences;
import io.rowtide.cluster.config.SourceConnectorType;
import io.rowtide.core.chain.Position;
import io.rowtide.core.change.TableId;
import io.rowtide.sink.ledger.ChangeCounts;
import io.rowtide.sink.ledger.LedgerStatus;
import io.rowtide.sink.ledger.LedgerSummary;
import io.rowtide.source.capture.offset.TableState;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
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
 * @param ledgerFailure why the ledger could not be read
 * @param departed whether the source still chooses the table, and yet its offset has lost it
 */
public record MirroredTable(
    TableId table,
    String topic,
    @Nullable DeployedConnector source,
    @Nullable DeployedConnector sink,
    @Nullable TableState offset,
    @Nullable LedgerSummary ledger,
    @Nullable RuntimeException ledgerFailure,
    boolean departed) {

  /** Well over the minute for which Connect may hold an offset back. */
  private static final Duration STALE_AFTER = Duration.ofMinutes(10);

  /** The worst comes first. */
  public enum State {
    BLOCKED,
    FAILED,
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
    return new MirroredTable(table, topic, source, reader, offset, entry, failure, departed);
  }

  public State state() {
    String recorded = ledger == null ? "" : ledger.status().state();
    if (recorded.equals(LedgerStatus.BLOCKED)) {
      return State.BLOCKED;
    } else if (recorded.equals(LedgerStatus.ORPHANED) || (departed && failure().isEmpty())) {
      return State.ORPHANED;
    } else if (failure().isPresent()) {
      return State.FAILED;
    } else if (recorded.equals(LedgerStatus.REWRITE_DUE)) {
      return State.REWRITE_DUE;
    } else if (ledger != null && ledger.status().reason() != null) {
      return recorded.equals(LedgerStatus.GAP) ? State.GAP : State.FLAGGED;
    } else if (hasLostSnapshot()) {
      return State.GAP;
    } else if (sink == null) {
      return State.UNREAD;
    } else if (connectors().anyMatch(DeployedConnector::isHalted)) {
      return State.PAUSED;
    } else if (isStale()) {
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

  /** Why it is in trouble, with the remedy. */
  public Optional<String> reason() {
    return switch (state()) {
      case BLOCKED, GAP, FLAGGED, REWRITE_DUE ->
          Optional.ofNullable(ledger)
              .map(entry -> entry.status().reason())
              .or(
                  () ->
                      Optional.of(
                          "The mirror of %s does not hold the snapshot that its source has finished, as can happen after a worker was suspended. Run resnapshot, or change snapshot.version on the source."
                              .formatted(table)));
      case FAILED -> failure();
      case ORPHANED -> Optional.ofNullable(LedgerStatus.orphaned(table).reason());
      case STALE ->
          Optional.of(
              "Its source has not been known to be current for over %s minutes past its schedule. The workers' logs say if it cannot reach its database."
                  .formatted(STALE_AFTER.toMinutes()));
      case UNREAD -> Optional.of("No Rowtide sink reads the topic %s.".formatted(topic));
      default -> Optional.empty();
    };
  }

  /** Why the source's changes are not reaching the mirror, although none of them is lost. */
  public Optional<String> holdUp() {
    return switch (state()) {
      case BLOCKED, STALE, UNREAD ->
          reason().map(why -> "It is %s. %s".formatted(state().word(), why));
      case FAILED -> reason().map("It has failed. "::concat);
      case PAUSED -> Optional.of("It is paused. Run resume.");
      case WAITING -> Optional.of("It waits for a task to start, or for its first event.");
      case SNAPSHOTTING -> Optional.of("Its snapshot has not ended.");
      case BEHIND ->
          awaitsSnapshot()
              ? Optional.of("Its source owes it a snapshot.")
              : Optional.of(
                      "Its source has yet to read it again, for changes that the log does not show.")
                  .filter(unused -> offset != null && offset.compared().due());
      default -> Optional.empty();
    };
  }

  /**
   * Why a difference that was found from this time on may be only changes that wait. A gap and a
   * flagged record are losses, whatever else holds the mirror up.
   */
  public Optional<String> holdUpSince(Instant began) {
    if (ledger != null && ledger.status().reason() != null && state() != State.BLOCKED) {
      return Optional.empty();
    }
    boolean lags = state() == State.BEHIND && currentAsOf().filter(began::isBefore).isEmpty();
    return holdUp()
        .or(() -> Optional.of("Its sink has events yet to apply.").filter(unused -> lags));
  }

  /** Whether the source has a snapshot to begin or to end, by its offset or by its config. */
  private boolean awaitsSnapshot() {
    if (offset == null || source == null) {
      return false;
    }
    return SecretReferences.isReference(
            source.config().get(ConnectorConfig.SNAPSHOT_VERSION, table))
        ? offset.cursor() != null
        : !hasSentLatestSnapshot();
  }

  /** A full refresh has no cursor to show that it is under way. */
  private boolean hasLostSnapshot() {
    return offset != null
        && ledger != null
        && sink != null
        && ledger.mark() != null
        && hasApplied(offset)
        && !strategy().equals("full-refresh")
        && !sink.config().get("gaps.allowed", table).equalsIgnoreCase("true")
        && offset.isLostTo(ledger.mark(), ledger.generation(), ledger.snapshotting());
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

  /** A source that retries an outage, or has no worker, is not failed. Its offset stands still. */
  private boolean isStale() {
    long overdueMs = System.currentTimeMillis() - STALE_AFTER.toMillis();
    if (offset == null
        || offset.cursor() != null
        || offset.asOf() == 0
        || offset.asOf() / 1000 > overdueMs) {
      return false;
    }
    return source == null
        || !source.config().isPolled()
        || TableSchedule.of(this).isDueBefore(overdueMs);
  }

  private Optional<String> failure() {
    return connectors().flatMap(connector -> connector.failure().stream()).findFirst();
  }
}
