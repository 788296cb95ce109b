package io.rowtide.cli.cluster;

import io.rowtide.cli.pipeline.Capture;
import io.rowtide.cli.pipeline.Config;
import io.rowtide.core.chain.Position;
import io.rowtide.core.change.TableId;
import io.rowtide.sink.ledger.Counts;
import io.rowtide.sink.ledger.Status;
import io.rowtide.sink.ledger.Summary;
import io.rowtide.source.offset.TableState;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One table on its way to one sink, as far as Connect and the ledger know.
 *
 * @param source null if the topic is not from one of Rowtide's sources
 * @param sink null if none reads the topic
 * @param offset the table's part of the source's stored offset
 * @param ledgerProblem why the ledger could not be read
 */
public record Mirror(
    TableId table,
    String topic,
    @Nullable Connector source,
    @Nullable Connector sink,
    @Nullable TableState offset,
    @Nullable Summary ledger,
    @Nullable String ledgerProblem) {

  /** Well over the minute for which Connect may hold an offset back. */
  private static final Duration STALE_AFTER = Duration.ofMinutes(10);

  /** The worst comes first. */
  public enum State {
    BLOCKED,
    FAILED,
    GAP,
    FLAGGED,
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

  public State state() {
    String recorded = ledger == null ? "" : ledger.status().state();
    if (recorded.equals(Status.BLOCKED)) {
      return State.BLOCKED;
    } else if (failure().isPresent()) {
      return State.FAILED;
    } else if (ledger != null && ledger.status().reason() != null) {
      return recorded.equals("gap") ? State.GAP : State.FLAGGED;
    } else if (sink == null) {
      return State.UNREAD;
    } else if (connectors().anyMatch(Connector::isHalted)) {
      return State.PAUSED;
    } else if (isStale()) {
      return State.STALE;
    } else if (ledgerProblem != null) {
      return State.UNKNOWN;
    } else if (ledger == null || !connectors().allMatch(Connector::isRunning)) {
      return State.WAITING;
    } else if (ledger.snapshotting()) {
      return State.SNAPSHOTTING;
    } else if (offset == null) {
      return State.RUNNING;
    }
    return offset.cursor() == null && hasApplied(offset) ? State.CURRENT : State.BEHIND;
  }

  /** Why it is in trouble, with the remedy. */
  public Optional<String> reason() {
    return switch (state()) {
      case BLOCKED, GAP, FLAGGED ->
          Optional.ofNullable(ledger).map(entry -> entry.status().reason());
      case FAILED -> failure();
      case STALE ->
          Optional.of(
              "Its source has not been known to be current for over %s minutes past its schedule. The workers' logs say if it cannot reach its database."
                  .formatted(STALE_AFTER.toMinutes()));
      case UNREAD -> Optional.of("No Rowtide sink reads the topic %s.".formatted(topic));
      default -> Optional.empty();
    };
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
        && offset.version().equals(source.config().get(Config.SNAPSHOT_VERSION, table));
  }

  /** A time before which the source has no change that the mirror lacks. */
  public Optional<Instant> currentAsOf() {
    long micros = offset != null && hasApplied(offset) ? offset.asOf() : 0;
    if (ledger != null
        && !ledger.snapshotting()
        && (source == null || !source.config().isPolled())) {
      micros = Math.max(micros, ledger.sourceTimeMs() * 1000);
    }
    return micros == 0
        ? Optional.empty()
        : Optional.of(Instant.EPOCH.plus(micros, ChronoUnit.MICROS));
  }

  public Counts counts() {
    return ledger == null ? Counts.NONE : ledger.counts();
  }

  /** In a replication file's words. */
  public String strategy() {
    Capture capture = source == null ? null : source.config().capture().orElse(null);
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

  public Stream<Connector> connectors() {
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
        || Timetable.of(this).isDueBefore(overdueMs);
  }

  private Optional<String> failure() {
    return connectors().flatMap(connector -> connector.failure().stream()).findFirst();
  }
}
