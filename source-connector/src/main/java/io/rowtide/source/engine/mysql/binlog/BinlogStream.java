package io.rowtide.source.engine.mysql.binlog;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import com.github.shyiko.mysql.binlog.network.ServerException;
import io.rowtide.source.method.log.LogDamaged;
import java.io.EOFException;
import java.io.IOException;
import java.io.StreamCorruptedException;
import java.net.Socket;
import java.sql.SQLException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One connection's events, undecoded, in a queue of bounded size. The library would skip an event
 * that it fails to read, and reconnect in mid-transaction; here any failure ends the stream.
 */
public final class BinlogStream implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(BinlogStream.class);
  private static final int HEARTBEAT_MS = 500;

  /** The server sends heartbeats, so a connection that is silent for this long is dead. */
  private static final int PATIENCE_MS = 30_000;

  private static final int QUEUE_BYTES = 1 << 20;

  private final Socket socket = new Socket();
  private final BlockingQueue<BinlogEvent> events = new LinkedBlockingQueue<>();
  private final Semaphore room = new Semaphore(QUEUE_BYTES);
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private final Thread reader;
  private int freed;

  private BinlogStream(BinaryLogClient client) throws SQLException {
    try {
      socket.setSoTimeout(PATIENCE_MS);
    } catch (IOException impossible) {
      throw asSql(impossible);
    }
    client.setSocketFactory(() -> socket);
    client.setConnectTimeout(PATIENCE_MS);
    client.setKeepAlive(false);
    client.setHeartbeatInterval(HEARTBEAT_MS);
    client.setEventDeserializer(new RawEventReader());
    client.registerLifecycleListener(
        new BinaryLogClient.AbstractLifecycleListener() {
          @Override
          public void onCommunicationFailure(BinaryLogClient unused, Exception cause) {
            fail(cause);
          }

          @Override
          public void onEventDeserializationFailure(BinaryLogClient unused, Exception cause) {
            fail(cause);
          }
        });
    reader = new Thread(() -> run(client), "rowtide-binlog");
    reader.setDaemon(true);
    reader.setUncaughtExceptionHandler((unused, thrown) -> fail(thrown));
    reader.start();
  }

  /** Follows the log from the first transaction that a GTID set lacks. */
  public static BinlogStream after(BinlogEndpoint endpoint, long serverId, String gtids)
      throws SQLException {
    BinaryLogClient client = endpoint.client();
    client.setServerId(serverId);
    client.setGtidSet(gtids);
    return new BinlogStream(client);
  }

  /** When a file was begun, in seconds. It reads as no replica, so it disturbs none. */
  public static long creationOf(BinlogEndpoint endpoint, String file)
      throws SQLException, InterruptedException {
    BinaryLogClient client = endpoint.client();
    client.setBlocking(false);
    client.setBinlogFilename(file);
    try (BinlogStream stream = new BinlogStream(client)) {
      BinlogEvent event = stream.next();
      while (event.kind() != BinlogEventKind.FORMAT) {
        event = stream.next();
      }
      return event.seconds();
    }
  }

  /** The next event, or null if none comes within a millisecond. */
  public @Nullable BinlogEvent poll() throws SQLException, InterruptedException {
    Throwable cause = failure.get();
    BinlogEvent event = events.poll(1, TimeUnit.MILLISECONDS);
    if (event != null) {
      makeRoom(event);
    } else if (cause != null) {
      throw asSql(cause);
    }
    return event;
  }

  /** Room is given back in large pieces, or a full queue would wake the reader for each event. */
  private void makeRoom(BinlogEvent taken) {
    freed += weight(taken);
    if (freed >= QUEUE_BYTES / 2 || events.isEmpty()) {
      room.release(freed);
      freed = 0;
    }
  }

  /** The next event, which a live server sends within a heartbeat. */
  public BinlogEvent next() throws SQLException, InterruptedException {
    BinlogEvent event = poll();
    while (event == null) {
      event = poll();
    }
    return event;
  }

  private void run(BinaryLogClient client) {
    try {
      client.connect();
      fail(new EOFException("the server ended the stream"));
    } catch (IOException cause) {
      fail(cause);
    }
  }

  private void fail(Throwable cause) {
    failure.compareAndSet(null, cause);
    try {
      socket.close();
    } catch (IOException alreadyBroken) {
      log.debug("Cannot close the binlog connection.", alreadyBroken);
    }
  }

  private static SQLException asSql(Throwable cause) {
    if (cause instanceof ServerException server) {
      return new SQLException(server.getMessage(), server.getSqlState(), server.getErrorCode());
    } else if (cause instanceof StreamCorruptedException) {
      return new LogDamaged(cause.getMessage() + ".");
    }
    return new SQLException(
        "the binlog connection failed: " + cause, cause instanceof IOException ? "08S01" : "HY000");
  }

  private static int weight(BinlogEvent event) {
    return Math.min(QUEUE_BYTES, event.size() + 100);
  }

  @Override
  public void close() {
    fail(new EOFException("the stream was closed"));
    reader.interrupt();
  }

  /** Takes each event's bytes, and shows the library an event that means nothing to it. */
  private final class RawEventReader extends EventDeserializer {
    private final Event blank;
    private boolean checksums;

    RawEventReader() {
      EventHeaderV4 header = new EventHeaderV4();
      header.setEventType(EventType.UNKNOWN);
      blank = new Event(header, null);
    }

    @Override
    public Event nextEvent(ByteArrayInputStream in) throws IOException {
      BinlogEvent event = BinlogEvent.read(in);
      if (event == null || failure.get() != null) {
        throw new EOFException("the stream ended");
      }
      if (event.kind() == BinlogEventKind.FORMAT) {
        checksums = event.announcesChecksums();
      } else if (event.kind() == BinlogEventKind.ROTATE) {
        // One that the server makes up comes before its file's format is known.
        event = event.endsInItsChecksum() ? event.withoutChecksum() : event;
      } else if (checksums && event.kind() != BinlogEventKind.IGNORED) {
        if (!event.endsInItsChecksum()) {
          throw new StreamCorruptedException("an event does not match its checksum");
        }
        event = event.withoutChecksum();
      }
      try {
        room.acquire(weight(event));
      } catch (InterruptedException closed) {
        throw new EOFException("the stream was closed");
      }
      events.add(event);
      return blank;
    }
  }
}
