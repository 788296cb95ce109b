package io.rowtide.source.engine.postgres.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtide.core.change.Op;
import io.rowtide.core.change.TableId;
import io.rowtide.source.engine.postgres.PostgresTuple;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** A message of pgoutput's protocol, version 1. */
sealed interface PostgresLogMessage {
  /** PostgreSQL counts from 2000. */
  long EPOCH_MS = 946_684_800_000L;

  record Begin(long commit, long timeMs, int xid) implements PostgresLogMessage {}

  record Commit(long end) implements PostgresLogMessage {}

  /** A table's columns as of the changes that follow. */
  record Relation(long oid, TableId id, List<Attribute> columns) implements PostgresLogMessage {}

  record Attribute(boolean inIdentity, String name, long type, int modifier) {}

  /**
   * An insert has only {@code now}, a delete only {@code old}. An update has {@code old} if the
   * identity's columns changed, or if the identity is the whole row.
   */
  record Write(
      Op op, long oid, @Nullable PostgresTuple old, boolean oldIsWhole, @Nullable PostgresTuple now)
      implements PostgresLogMessage {}

  record Truncate(List<Long> oids) implements PostgresLogMessage {}

  /** An origin or a type's name, neither of which we need. */
  record Ignored() implements PostgresLogMessage {}

  static PostgresLogMessage parse(ByteBuffer in) {
    try {
      return read(in);
    } catch (BufferUnderflowException | IndexOutOfBoundsException | IllegalArgumentException e) {
      throw new ConnectException(
          "The log holds a message that is not laid out as pgoutput's are. Restart the task. If it fails again, check what stands between the worker and PostgreSQL.");
    }
  }

  private static PostgresLogMessage read(ByteBuffer in) {
    char kind = (char) in.get();
    return switch (kind) {
      case 'B' -> new Begin(in.getLong(), EPOCH_MS + in.getLong() / 1000, in.getInt());
      case 'C' -> new Commit(in.getLong(in.position() + 1 + Long.BYTES));
      case 'R' -> relation(in);
      case 'I' -> write(Op.INSERT, in);
      case 'U' -> write(Op.UPDATE, in);
      case 'D' -> write(Op.DELETE, in);
      case 'T' -> truncate(in);
      case 'O', 'Y' -> new Ignored();
      default ->
          throw new ConnectException(
              "The log holds a message of kind '%s', which this Rowtide cannot read. Upgrade the plugin."
                  .formatted(kind));
    };
  }

  private static Relation relation(ByteBuffer in) {
    long oid = oid(in);
    TableId id = new TableId(name(in), name(in));
    in.get();
    List<Attribute> columns = new ArrayList<>();
    for (int count = Short.toUnsignedInt(in.getShort()); count > 0; count--) {
      columns.add(new Attribute((in.get() & 1) != 0, name(in), oid(in), in.getInt()));
    }
    return new Relation(oid, id, columns);
  }

  private static Write write(Op op, ByteBuffer in) {
    long oid = oid(in);
    byte tag = in.get();
    boolean hasOld = tag == 'K' || tag == 'O';
    require(hasOld ? op != Op.INSERT : tag == 'N' && op != Op.DELETE);
    PostgresTuple old = hasOld ? PostgresTuple.ofLog(in) : null;
    require(!hasOld || op == Op.DELETE || in.get() == 'N');
    PostgresTuple now = op == Op.DELETE ? null : PostgresTuple.ofLog(in);
    require(!in.hasRemaining());
    return new Write(op, oid, old, tag == 'O', now);
  }

  private static Truncate truncate(ByteBuffer in) {
    int count = in.getInt();
    in.get();
    require(4L * count == in.remaining());
    List<Long> oids = new ArrayList<>();
    for (; count > 0; count--) {
      oids.add(oid(in));
    }
    return new Truncate(oids);
  }

  private static void require(boolean sound) {
    if (!sound) {
      throw new IllegalArgumentException();
    }
  }

  private static long oid(ByteBuffer in) {
    return Integer.toUnsignedLong(in.getInt());
  }

  private static String name(ByteBuffer in) {
    int end = in.position();
    while (in.get(end) != 0) {
      end++;
    }
    byte[] name = new byte[end - in.position()];
    in.get(name).get();
    return new String(name, UTF_8);
  }
}
