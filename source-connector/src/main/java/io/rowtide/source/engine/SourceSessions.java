package io.rowtide.source.engine;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.source.capture.client.BlockerSearch;
import io.rowtide.source.capture.client.ControlConnection;
import io.rowtide.source.capture.client.ServerClock;
import io.rowtide.source.capture.client.SourceConnections;
import io.rowtide.source.capture.client.Wait;
import io.rowtide.source.read.ReadableTable;
import io.rowtide.source.read.Select;
import io.rowtide.source.settings.SourceSettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/** A source's sessions on any engine: one control connection, and readers as they are needed. */
public final class SourceSessions extends SourceConnections {
  /** Makes something that works on the sessions, and that closes them when it is closed. */
  public interface Client<D extends SourceDialect, S> {
    S of(D dialect, SourceSessions sessions) throws SQLException;
  }

  /** Sets up a new connection's session. */
  public interface Setup {
    void prepare(Connection connection) throws SQLException;
  }

  private final SourceDialect dialect;
  private final ControlConnection control;

  /** Opens the control connection. */
  public SourceSessions(SourceDialect dialect) throws SQLException {
    super(dialect.database());
    this.dialect = dialect;
    control = lend(this::openControl);
  }

  /** Opens sessions for a client, and ends them if that cannot be made. */
  public static <D extends SourceDialect, S> S open(D dialect, Client<D, S> client)
      throws SQLException {
    SourceSessions sessions = new SourceSessions(dialect);
    return sessions.lend(() -> client.of(dialect, sessions));
  }

  private ControlConnection openControl() throws SQLException {
    Connection connection = connect(dialect::connect, dialect::prepareControl);
    return new ControlConnection(
        this,
        connection,
        dialect.origin(connection, dialect.settings().get(SourceSettings.TOPIC_PREFIX)),
        new ServerClock(connection, dialect.clockQuery()));
  }

  /** Opens one more connection, which ends with the others even while it is being set up. */
  public Connection connect(Opening<Connection> opening, Setup setup) throws SQLException {
    Connection connection = add(opening.open());
    setup.prepare(connection);
    return connection;
  }

  @Override
  protected Connection newReader() throws SQLException {
    Connection reader = connect(dialect::connect, dialect::prepareReader);
    reader.setNetworkTimeout(Runnable::run, (int) READER_PATIENCE.toMillis());
    return reader;
  }

  @Override
  public void rollBack(Connection connection) throws SQLException {
    dialect.rollBack(connection);
  }

  @Override
  protected Optional<Fault> whyInvisible(TableId table) throws SQLException {
    return dialect.whyInvisible(this, table).map(refusal -> refusal.faultOf(table));
  }

  @Override
  protected long estimateRows(TableId table) throws SQLException {
    return dialect.estimateRows(connection(), table);
  }

  @Override
  protected BlockerSearch blockers(Connection reader, Wait wait) throws SQLException {
    return dialect.blockers(reader, wait);
  }

  SourceDialect dialect() {
    return dialect;
  }

  public ControlConnection control() {
    return control;
  }

  /** The control connection. */
  public Connection connection() {
    return control.connection();
  }

  public ReadableTable rows(TableSql table) {
    return rows(table, Select.Filter.NONE);
  }

  public ReadableTable rows(TableSql table, Select.Filter filter) {
    return new TableReader(this, table, filter);
  }
}
