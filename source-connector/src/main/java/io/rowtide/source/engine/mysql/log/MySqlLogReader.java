package io.rowtide.source.engine.mysql.log;

import io.rowtide.source.engine.mysql.binlog.BinlogBuffer;
import io.rowtide.source.engine.mysql.binlog.BinlogCompressedTransaction;
import io.rowtide.source.engine.mysql.binlog.BinlogEvent;
import io.rowtide.source.engine.mysql.binlog.BinlogEventKind;
import io.rowtide.source.engine.mysql.binlog.BinlogQueryEvent;
import io.rowtide.source.engine.mysql.binlog.BinlogStream;
import io.rowtide.source.engine.mysql.statement.MySqlLoggedStatement;
import io.rowtide.source.engine.mysql.types.MySqlCharsets;
import io.rowtide.source.method.log.LogListener;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** Follows the binlog's events: their transactions, rows and statements. */
final class MySqlLogReader {
  private final MySqlServerFlavor flavor;
  private final MySqlCharsets charsets;
  private final MySqlTransactionTracker tracker;
  private final MySqlRowChanges rows;
  private final MySqlStatementEffects effects;
  private final MySqlXaTransactions prepared = new MySqlXaTransactions();

  /** Whether the transaction goes on until a commit. If not, it is one statement. */
  private boolean open;

  private @Nullable BinlogCompressedTransaction compressed;

  MySqlLogReader(
      MySqlServerFlavor flavor,
      MySqlCharsets charsets,
      MySqlTransactionTracker tracker,
      MySqlRowChanges rows,
      MySqlStatementEffects effects) {
    this.flavor = flavor;
    this.charsets = charsets;
    this.tracker = tracker;
    this.rows = rows;
    this.effects = effects;
  }

  /** Takes the events that open a stream, up to the description of its first file. */
  void open(BinlogStream stream) throws SQLException, InterruptedException {
    for (BinlogEvent event = stream.next();
        !followsFile(event) || event.kind() != BinlogEventKind.FORMAT; ) {
      event = stream.next();
    }
  }

  boolean poll(BinlogStream stream, LogListener listener)
      throws SQLException, InterruptedException {
    try {
      BinlogEvent event = compressed == null ? stream.poll() : compressed.next();
      if (compressed != null && event == null) {
        tracker.passed(compressed.envelope());
        compressed.close();
        compressed = null;
      } else if (event == null) {
        return false;
      } else {
        noticeCutOff(event, listener);
        if (!followsFile(event)) {
          accept(event, listener);
          if (compressed == null) {
            tracker.passed(event);
          }
        }
      }
      return true;
    } catch (IOException | UncheckedIOException | BinlogBuffer.Overrun damaged) {
      effects.cannotCarryAny(
          "an event in %s cannot be decoded, so the binlog may be damaged"
              .formatted(tracker.binlogPosition().file()),
          listener);
      compressed = null;
      return true;
    }
  }

  /** A transaction that is open when its file ends, or the next begins, was cut off by a crash. */
  private void noticeCutOff(BinlogEvent event, LogListener listener) {
    if ((event.kind() == BinlogEventKind.ROTATE || event.kind() == BinlogEventKind.GTID)
        && tracker.unfinished().isPresent()) {
      effects.snapshot(rows.written(), "a transaction in the binlog never committed", listener);
      prepared.discard();
      tracker.abandon();
    }
  }

  private boolean followsFile(BinlogEvent event) {
    if (event.kind() == BinlogEventKind.ROTATE) {
      BinlogBuffer body = event.body();
      body.skip(Long.BYTES);
      tracker.rotated(body.utf8(body.remaining()));
    } else if (event.kind() == BinlogEventKind.FORMAT) {
      tracker.fileBegan(event.seconds());
      tracker.passed(event);
    }
    return event.kind() == BinlogEventKind.ROTATE || event.kind() == BinlogEventKind.FORMAT;
  }

  private void accept(BinlogEvent event, LogListener listener)
      throws SQLException, InterruptedException, IOException {
    switch (event.kind()) {
      case GTID -> begin(flavor.begun(event));
      case TABLE_MAP, INSERTS, UPDATES, DELETES, PARTIAL_JSON_UPDATES -> {
        if (!prepared.hold(event)) {
          write(event, listener);
        }
      }
      case QUERY -> statement(BinlogQueryEvent.of(event), listener);
      case COMMIT -> tracker.end();
      case XA_PREPARE -> {
        String id = prepared.prepare();
        boolean onePhase = event.body().u8() != 0;
        if (onePhase) {
          commit(id, listener);
        }
        tracker.end();
      }
      case COMPRESSED_TRANSACTION -> compressed = new BinlogCompressedTransaction(event);
      case INCIDENT -> {
        effects.snapshotAll("the server noted that its binlog lacks changes", listener);
        tracker.end();
      }
      case ANONYMOUS_GTID ->
          throw new ConnectException(
              "The binlog holds a transaction with no GTID, so gtid_mode was off. Turn it on, then stop the connector and reset its offsets, which snapshots every table again.");
      case UNKNOWN ->
          effects.cannotCarryAny(
              "the binlog holds an event of type %s, which this Rowtide does not know. Upgrade the plugin"
                  .formatted(event.code()),
              listener);
      case IGNORED, ROTATE, FORMAT -> {}
    }
  }

  private void begin(MySqlServerFlavor.TransactionStart begun) {
    tracker.begin(begun);
    rows.transactionBegins();
    open = begun.open();
    if (begun.xa()) {
      prepared.start();
    }
  }

  private void write(BinlogEvent event, LogListener listener) throws SQLException {
    if (event.kind() == BinlogEventKind.TABLE_MAP) {
      rows.map(event);
    } else {
      rows.emit(event, listener);
    }
  }

  private void statement(BinlogQueryEvent query, LogListener listener)
      throws SQLException, InterruptedException {
    MySqlLoggedStatement statement =
        MySqlLoggedStatement.of(text(query), query.database(), query.strict());
    switch (statement.effect()) {
      case BEGIN -> open = true;
      case COMMIT -> open = false;
      case ROLLBACK, ROLLBACK_TO_SAVEPOINT -> {
        // Rows are logged and then undone only beside writes to a table that cannot roll back.
        effects.snapshot(rows.written(), "a transaction was logged and then rolled back", listener);
        prepared.giveUp();
        open &= statement.effect() != MySqlLoggedStatement.Effect.ROLLBACK;
      }
      case XA_START -> {
        open = true;
        prepared.start();
      }
      case XA_END -> prepared.name(statement.detail());
      case XA_COMMIT -> commit(statement.detail(), listener);
      case XA_ROLLBACK -> prepared.take(statement.detail());
      default -> effects.apply(statement, listener);
    }
    if (!open) {
      tracker.end();
    }
  }

  /** A statement can hold binary strings, so bytes that are not text are no fault here. */
  private String text(BinlogQueryEvent query) throws SQLException {
    BinlogBuffer text = query.text();
    MySqlCharsets.Encoding encoding = charsets.of(query.collation());
    return encoding.name().startsWith("utf8") || encoding.isBinary()
        ? text.utf8(text.remaining())
        : encoding.decoder().decode(text.array(), text.position(), text.remaining());
  }

  private void commit(String id, LogListener listener) throws SQLException {
    MySqlXaTransactions.HeldTransaction held = prepared.take(id).orElse(null);
    if (held == null) {
      effects.snapshotAll(
          "an XA transaction that was prepared before this task began has committed", listener);
    } else if (!held.whole) {
      effects.snapshot(
          held.tables, "an XA transaction that could not be held has committed", listener);
    } else {
      for (BinlogEvent event : held.events) {
        write(event, listener);
      }
    }
  }
}
