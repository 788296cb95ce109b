package io.rowtide.sink.store.jdbc.engine.sqlserver;

import com.microsoft.sqlserver.jdbc.ISQLServerBulkData;
import com.microsoft.sqlserver.jdbc.SQLServerBulkCopy;
import com.microsoft.sqlserver.jdbc.SQLServerBulkCopyOptions;
import java.sql.Connection;
import java.sql.SQLException;

/** Fills a table that has just the rows' columns, in the connection's transaction. */
interface SqlServerBulkWriter {
  void write(Connection connection, String table, ISQLServerBulkData rows) throws SQLException;

  static void byDriver(Connection connection, String table, ISQLServerBulkData rows)
      throws SQLException {
    SQLServerBulkCopyOptions options = new SQLServerBulkCopyOptions();
    options.setKeepNulls(true);
    options.setTableLock(true);
    // The connection's own timeouts are enough.
    options.setBulkCopyTimeout(0);
    try (SQLServerBulkCopy copy = new SQLServerBulkCopy(connection)) {
      copy.setBulkCopyOptions(options);
      copy.setDestinationTableName(table);
      copy.writeToServer(rows);
    } catch (SQLException failure) {
      // An outage while the driver reads the table's columns comes wrapped, with no state.
      throw failure.getSQLState() == null && failure.getCause() instanceof SQLException cause
          ? cause
          : failure;
    }
  }
}
