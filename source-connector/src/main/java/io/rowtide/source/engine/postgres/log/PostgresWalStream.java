package io.rowtide.source.engine.postgres.log;

import io.rowtide.core.jdbc.Sql;
import io.rowtide.source.engine.postgres.PostgresReplicationNames;
import io.rowtide.source.engine.postgres.PostgresSourceDialect;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.replication.LogSequenceNumber;
import org.postgresql.replication.PGReplicationStream;

/**
 * The slot's stream of messages. A thread of its own reports status, since the server drops a
 * reader that is silent for {@code wal_sender_timeout}, however busy or held up it is.
 */
final class PostgresWalStream {
  private static final long STATUS_MS = 500;

  private final PGReplicationStream stream;
  private final int sender;
  private long released;
  private volatile @Nullable SQLException failure;

  PostgresWalStream(Connection connection, PostgresReplicationNames names, long from)
      throws SQLException {
    sender = Sql.one(connection, "SELECT pg_backend_pid()", row -> row.getInt(1));
    stream =
        connection
            .unwrap(PGConnection.class)
            .getReplicationAPI()
            .replicationStream()
            .logical()
            .withSlotName(names.slot())
            .withSlotOption("proto_version", 1)
            .withSlotOption("publication_names", '"' + names.publication() + '"')
            .withStartPosition(LogSequenceNumber.valueOf(from))
            // Else the driver confirms positions by itself, past what Connect has stored.
            .withAutomaticFlush(false)
            // The driver makes this the socket's timeout.
            .withStatusInterval(
                (int) PostgresSourceDialect.PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
            .start();
    Thread reporter = new Thread(this::report, "rowtide-status-" + names.prefix());
    reporter.setDaemon(true);
    reporter.start();
  }

  /** The server process that sends the stream. */
  int sender() {
    return sender;
  }

  /** The next message, or null if none is waiting. */
  synchronized @Nullable ByteBuffer read() throws SQLException {
    if (failure != null) {
      throw failure;
    }
    long start = System.nanoTime();
    ByteBuffer message = stream.readPending();
    // The driver answers null to a timeout too, even one that left half a message unread.
    if (message == null
        && (stream.isClosed()
            || System.nanoTime() - start > PostgresSourceDialect.PATIENCE.toNanos() * 0.9)) {
      throw broken("The replication stream ended or stalled");
    }
    return message;
  }

  static SQLException broken(String reason) {
    return new SQLException(reason, "08006");
  }

  /** How far the server has decoded. It means that only between transactions, with none waiting. */
  long decodedTo() {
    return stream.getLastReceiveLSN().asLong();
  }

  /** Tells the server at once, since a task may not live until the next report. */
  synchronized void release(long position) throws SQLException {
    released = Math.max(released, position);
    stream.setFlushedLSN(LogSequenceNumber.valueOf(released));
    stream.setAppliedLSN(LogSequenceNumber.valueOf(released));
    stream.forceUpdateStatus();
  }

  /** Ends when the connection does. */
  private void report() {
    try {
      while (true) {
        Thread.sleep(STATUS_MS);
        release(0);
      }
    } catch (SQLException ended) {
      failure = ended;
    } catch (InterruptedException interrupted) {
      failure = broken("The status thread was interrupted");
    }
  }
}
