package io.rowtide.source.mysql;

import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.mysql.MySqlDatabase;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.log.Connections;
import io.rowtide.source.mysql.catalog.Catalogs;
import io.rowtide.source.settings.SourceSettings;
import java.sql.Connection;
import java.sql.SQLException;

/** Opens a source's JDBC connections, and what works on them. */
final class Sessions extends Connections {
  /** A silent task loses its {@link ReaderLock} this long after its last heartbeat was due. */
  private static final long GRACE_SECONDS = 60;

  private final MySqlDatabase database;
  private final Settings settings;

  Sessions(MySqlDatabase database, Settings settings) {
    super(database);
    this.database = database;
    this.settings = settings;
  }

  MySqlDatabase database() {
    return database;
  }

  Connection control() throws SQLException {
    return open(
        "wait_timeout = " + (GRACE_SECONDS + settings.get(SourceSettings.HEARTBEAT).toSeconds()));
  }

  /** For rows. Sorting must look at the whole of a key, however long. */
  Connection reader() throws SQLException {
    return open("max_sort_length = 16384, sort_buffer_size = 4194304, wait_timeout = 2000000");
  }

  private Connection open(String variables) throws SQLException {
    Connection connection = add(database.connect());
    connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    Sql.execute(connection, "SET SESSION lock_wait_timeout = 1, " + variables);
    return connection;
  }

  Catalogs catalogs(Server server) {
    return new Catalogs(
        database,
        server.connection(),
        new TableSelection(settings),
        server.flavor().engine(),
        server.account());
  }

  ReaderLock lock(Server server) {
    return new ReaderLock(
        server.connection(),
        settings.get(SourceSettings.TOPIC_PREFIX),
        settings.connectSetting("name"));
  }
}
