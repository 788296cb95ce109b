package io.rowtide.source.engine.mysql.log;

import io.rowtide.source.capture.offset.LogOffset;
import io.rowtide.source.engine.mysql.binlog.BinlogEvent;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Knows the place in the binlog. Its log position counts transactions, and a change's ordinal is
 * how many bytes of its transaction's rows end with it. So neither depends on file positions, which
 * wrap at 4 GiB and differ between servers, or on which tables are captured.
 */
final class MySqlTransactionTracker {
  private final MySqlServerFlavor flavor;
  private final String server;
  private MySqlServerFlavor.Gtids done;
  private MySqlServerFlavor.@Nullable TransactionStart current;
  private long number;
  private long counted;

  /** The ordinal up to which this transaction has been emitted, perhaps by an earlier task. */
  private long emitted;

  private String file = "";
  private long fileCreated;
  private long position;
  private MySqlBinlogPosition lastBegun = MySqlBinlogPosition.START;
  private MySqlBinlogPosition catalogAsOf = MySqlBinlogPosition.START;

  MySqlTransactionTracker(MySqlServerFlavor flavor, String server) {
    this.flavor = flavor;
    this.server = server;
    done = flavor.gtids("");
  }

  /** The server replays a transaction from its start; we pass over what is behind us. */
  void startAt(String gtids, MySqlBinlogPosition begun, long log, long ordinal) {
    done = flavor.gtids(gtids);
    lastBegun = begun;
    number = log;
    emitted = ordinal;
    current = null;
    file = "";
  }

  void rotated(String name) {
    if (!name.equals(file)) {
      file = name;
      fileCreated = 0;
      position = 0;
    }
  }

  void fileBegan(long seconds) {
    fileCreated = seconds;
  }

  void passed(BinlogEvent event) {
    position = Math.max(position, event.endPosition());
  }

  void begin(MySqlServerFlavor.TransactionStart begun) {
    current = begun;
    counted = 0;
    MySqlBinlogPosition here = binlogPosition();
    lastBegun = lastBegun.isBefore(here) ? here : lastBegun;
  }

  /** Ends a transaction that never committed. The server gives its GTID to another. */
  void abandon() {
    current = null;
    number++;
    emitted = 0;
  }

  void end() {
    if (current != null) {
      done.add().accept(current.gtid());
      abandon();
    }
  }

  /** Counts so many bytes. Returns the ordinal just before them, or -1 if they are behind us. */
  long advance(int bytes) {
    counted += bytes;
    if (counted <= emitted) {
      return -1;
    }
    emitted = counted;
    return counted - bytes;
  }

  /** Notes where the binlog ended just before the catalog was read. */
  void catalogRead(MySqlBinlogPosition end) {
    catalogAsOf = end;
  }

  /** Whether the catalog is newer than this transaction, as it is behind a backlog. */
  boolean isInCatalog() {
    return binlogPosition().isBefore(catalogAsOf);
  }

  long number() {
    return number;
  }

  long timeMs() {
    return Objects.requireNonNull(current, "a change outside any transaction").timeMs();
  }

  Optional<String> unfinished() {
    return Optional.ofNullable(current).map(MySqlServerFlavor.TransactionStart::gtid);
  }

  MySqlBinlogPosition binlogPosition() {
    return new MySqlBinlogPosition(file, position);
  }

  MySqlResumePoint resumePoint() {
    return new MySqlResumePoint(server, file, fileCreated, lastBegun, done.text().get());
  }

  LogOffset offset() {
    return new LogOffset(resumePoint().toString(), number, emitted);
  }
}
