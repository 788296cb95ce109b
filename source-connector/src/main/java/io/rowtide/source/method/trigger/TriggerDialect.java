package io.rowtide.source.method.trigger;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.capture.client.JdbcSourceClient;
import io.rowtide.source.capture.offset.DatabaseIdentity;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** What trigger capture needs from an engine. It describes; {@link TriggerInstaller} acts. */
public interface TriggerDialect extends JdbcSourceClient {
  /**
   * What is installed, against what should be.
   *
   * @param shadow empty while there is no shadow table that the user can use
   */
  record Installation(
      List<TriggerTable> tables,
      Optional<ShadowTable.Statements> shadow,
      List<TriggerRepair> repairs) {}

  /**
   * Makes this task the only reader of the shadow table, or throws a transient failure. The lock is
   * the control connection's, so only that may change the table.
   */
  void lock() throws SQLException;

  /** Tells this database from others, as far as the user may know. */
  DatabaseIdentity identity() throws SQLException;

  /** Reports a lock that another connector holds. */
  void checkLock(Problems problems) throws SQLException;

  /** When validating, slips in the settings are problems too. */
  Installation inspect(Problems problems, boolean validating) throws SQLException;

  /** What would remove all that this connector has installed, triggers first. */
  List<TriggerRepair> removal() throws SQLException;

  /** Runs a statement of a repair, in a way that cannot fail the application's use of the table. */
  void execute(String statement, TableId table) throws SQLException;

  /** Statements as the engine's own client takes them. */
  String script(List<String> statements);
}
