package io.rowtide.source.engine.mysql;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.source.capture.client.Blocker;
import io.rowtide.source.capture.client.BlockerSearch;
import io.rowtide.source.capture.client.Wait;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/**
 * Finds the sessions and XA transactions that capture waits for. Only the Performance Schema knows
 * who has locked a table. Without it, any transaction that stays open may be the one.
 */
final class MySqlBlockers {
  private static final String LOCKS =
      """
      SELECT CONCAT(l.OWNER_THREAD_ID, ' ', l.OBJECT_INSTANCE_BEGIN), t.PROCESSLIST_ID, t.PROCESSLIST_USER, t.PROCESSLIST_DB
      FROM performance_schema.metadata_locks l JOIN performance_schema.threads t ON t.THREAD_ID = l.OWNER_THREAD_ID
      WHERE l.OBJECT_TYPE = 'TABLE' AND l.OBJECT_SCHEMA = ? AND l.OBJECT_NAME = ? AND l.LOCK_STATUS = 'GRANTED'
        AND t.PROCESSLIST_ID IS NOT NULL AND l.LOCK_TYPE %s ('EXCLUSIVE', 'SHARED_NO_READ_WRITE') ORDER BY 2""";
  private static final String TRANSACTIONS =
      """
      SELECT CONCAT(p.ID, ' ', x.trx_started), p.ID, p.USER, p.DB
      FROM information_schema.INNODB_TRX x JOIN information_schema.PROCESSLIST p ON p.ID = x.trx_mysql_thread_id
      ORDER BY x.trx_started, p.ID""";
  private static final String UNCONFIRMED =
      "SELECT ID, ID, USER, DB FROM information_schema.PROCESSLIST WHERE STATE LIKE '%semi-sync ACK%' ORDER BY ID";

  private static final String UNSURE =
      "Who holds the lock cannot be seen, so any session that is named here only has a transaction open. To see more, turn the Performance Schema's metadata locks on, and grant the connector's user PROCESS, and SELECT on performance_schema.";
  private static final String HIDDEN_XA =
      "A prepared XA transaction would be seen only with the privilege XA_RECOVER_ADMIN.";

  private final Connection connection;
  private final Database database;

  MySqlBlockers(Connection connection, Database database) {
    this.connection = connection;
    this.database = database;
  }

  BlockerSearch search(Wait wait) throws SQLException {
    return switch (wait.subject()) {
      case TABLE -> locking(wait.requireTable());
      case COMMITS -> BlockerSearch.of(sessions(UNCONFIRMED));
      case WRITERS -> BlockerSearch.NOTHING;
    };
  }

  /** A prepared XA transaction keeps its locks with no session, and nothing says which they are. */
  private BlockerSearch locking(TableId table) throws SQLException {
    List<Blocker> exclusive = sessions(LOCKS.formatted("IN"), table.schema(), table.name());
    if (!exclusive.isEmpty()) {
      return BlockerSearch.of(exclusive);
    }
    List<Blocker> holders = sessions(LOCKS.formatted("NOT IN"), table.schema(), table.name());
    Optional<List<Blocker>> prepared = ifAllowed("XA RECOVER", MySqlBlockers::prepared);
    List<Blocker> all = new ArrayList<>(prepared.orElse(List.of()));
    all.addAll(holders.isEmpty() ? sessions(TRANSACTIONS) : holders);
    String hint = (holders.isEmpty() ? UNSURE : "") + (prepared.isEmpty() ? " " + HIDDEN_XA : "");
    return new BlockerSearch(all, hint.strip());
  }

  private List<Blocker> sessions(String query, Object... values) throws SQLException {
    return ifAllowed(query, MySqlBlockers::session, values).orElse(List.of());
  }

  private Optional<List<Blocker>> ifAllowed(
      String query, Sql.RowReader<Blocker> reader, Object... values) throws SQLException {
    try {
      return Optional.of(Sql.list(connection, query, reader, values));
    } catch (SQLException failure) {
      if (database.isTransient(failure)) {
        throw failure;
      }
      return Optional.empty();
    }
  }

  private static Blocker session(ResultSet row) throws SQLException {
    long id = row.getLong(2);
    return new Blocker(
        row.getString(1),
        Blocker.name("connection " + id, row.getString(3), row.getString(4)),
        "run KILL " + id);
  }

  /** The id's two parts come as one run of bytes. */
  private static Blocker prepared(ResultSet row) throws SQLException {
    byte[] data = row.getBytes(4);
    int split = row.getInt(2);
    String xid =
        "%s,%s,%s"
            .formatted(
                literal(Arrays.copyOf(data, split)),
                literal(Arrays.copyOfRange(data, split, data.length)),
                row.getLong(1));
    return new Blocker(
        xid,
        "the prepared XA transaction " + xid,
        "run XA COMMIT %1$s or XA ROLLBACK %1$s".formatted(xid));
  }

  private static String literal(byte[] bytes) {
    String text = new String(bytes, StandardCharsets.ISO_8859_1);
    return text.matches("[\\w.:-]*")
        ? "'" + text + "'"
        : "X'" + HexFormat.of().formatHex(bytes) + "'";
  }
}
