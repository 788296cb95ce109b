package io.rowtide.sink.store.jdbc;

import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.jdbc.Database;
import io.rowtide.sink.store.jdbc.dialect.ServerSession;
import io.rowtide.sink.store.jdbc.dialect.ServerSession.Activity;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Cuts off a connection that has gone silent, and lets a long statement run. No timeout can tell
 * the two apart, so once a call has lasted a while, a second connection asks the server.
 */
final class ConnectionWatchdog implements AutoCloseable {
  /** Where the server cannot tell, as behind a pooler, a call may last so many patiences. */
  static final int UNKNOWN_PATIENCES = 15;

  private static final Logger log = LoggerFactory.getLogger(ConnectionWatchdog.class);

  /** The limit on each answer outside a watched call, as when verify streams a mirror. */
  private static final int UNWATCHED_MS = 600_000;

  private final Database database;
  private final Connection connection;
  private final ServerSession session;
  private final SilentConnections silences;

  /** How long a call may last before a person is told of it. */
  private final Duration outageLimit;

  /** False if the URL has a socketTimeout of its own, or if only a timeout can end a call. */
  private final boolean setsTimeouts;

  private final Thread thread;

  /** When the call that is under way began. Its identity tells it from the next call. */
  private volatile @Nullable Call call;

  private volatile @Nullable String silence;

  private record Call(long beganNanos) {
    Duration age() {
      return Duration.ofNanos(System.nanoTime() - beganNanos);
    }
  }

  ConnectionWatchdog(
      Database database,
      Connection connection,
      ServerSession session,
      SilentConnections silences,
      Duration outageLimit) {
    this.database = database;
    this.connection = connection;
    this.session = session;
    this.silences = silences;
    this.outageLimit = outageLimit;
    setsTimeouts = database.mayLiftTimeout();
    thread = daemon("watchdog", this::watch);
  }

  static Thread daemon(String role, Runnable work) {
    Thread thread = new Thread(work, Thread.currentThread().getName() + "-" + role);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  void beginCall() {
    call = new Call(System.nanoTime());
    limitAnswers(0);
  }

  void endCall() {
    call = null;
    limitAnswers(UNWATCHED_MS);
  }

  /** For any thread: the call that is under way, once it has lasted as long as an outage may. */
  Optional<Fault> overdue() {
    Call slow = call;
    Duration patience = silences.patience();
    Duration limit = patience.compareTo(outageLimit) > 0 ? patience : outageLimit;
    if (slow == null || slow.age().compareTo(limit) < 0) {
      return Optional.empty();
    }
    return Optional.of(
        Fault.of(
            FaultKind.OUTAGE,
            null,
            "A statement on the target has not ended in over %s seconds, and Rowtide goes on waiting for it."
                .formatted(limit.toSeconds()),
            Remedy.when(
                "Unless it is only slow",
                RemedyStep.manual(
                    "end what it waits for, such as a synchronous standby that is down or a full disk"))));
  }

  /** Why the connection was cut off, if it was. */
  Optional<String> silence() {
    return Optional.ofNullable(silence);
  }

  @Override
  public void close() {
    thread.interrupt();
  }

  private void limitAnswers(int millis) {
    try {
      if (setsTimeouts) {
        connection.setNetworkTimeout(Runnable::run, millis);
      }
    } catch (SQLException closed) {
      // The connection's next statement says so.
    }
  }

  private void watch() {
    Call logged = null;
    try {
      while (silence == null) {
        Duration patience = silences.patience();
        Thread.sleep(patience.toMillis() / 4);
        Call slow = call;
        if (slow != null && slow.age().compareTo(patience) >= 0) {
          Optional<Fault> overdue = overdue();
          if (overdue.isPresent() && !slow.equals(logged)) {
            logged = slow;
            log.warn("{}", overdue.get().message());
          }
          // The first answer may have crossed the statement's own.
          if (doubt(slow, patience).isEmpty()) {
            Thread.sleep(patience.toMillis() / 2);
          } else if (slow.equals(call)) {
            doubt(slow, patience).filter(cause -> slow.equals(call)).ifPresent(c -> cut(slow, c));
          }
        }
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }

  /** Why the call will never end; empty if it may. */
  private Optional<String> doubt(Call slow, Duration patience) throws InterruptedException {
    Activity activity;
    Duration limit = patience.plus(patience.dividedBy(4));
    try (Connection other = SilentConnections.within(limit, database::connect)) {
      other.setNetworkTimeout(Runnable::run, (int) patience.toMillis());
      activity = session.activity(other, patience);
    } catch (SQLException failure) {
      // 08004 is a refusal, as for too many connections, by a server that is there.
      String state = String.valueOf(failure.getSQLState());
      if (state.startsWith("08") && !state.equals("08004")) {
        return Optional.of("a second one cannot reach the server either");
      }
      activity = Activity.UNKNOWN;
    }
    Thread.sleep(patience.toMillis() / 10);
    return switch (activity) {
      case WORKING -> Optional.empty();
      case WAITS_FOR_CLIENT -> Optional.of("the server is not working on its statement");
      case GONE -> Optional.of("the server no longer has its session");
      case UNKNOWN ->
          Optional.of("the server cannot say whether it is working on its statement")
              .filter(unused -> slow.age().compareTo(patience.multipliedBy(UNKNOWN_PATIENCES)) > 0);
    };
  }

  private void cut(Call slow, String cause) {
    silence =
        "the connection has been silent for %s seconds, and %s."
            .formatted(slow.age().toSeconds(), cause);
    silences.noteCut(session);
    try {
      database.abort(connection);
    } catch (SQLException failure) {
      log.warn("Cannot close a connection that is silent: {}", database.describe(failure));
    }
  }
}
