package io.rowtide.source.engine;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.capture.client.ControlConnection;
import io.rowtide.source.capture.client.SourceEngine;
import io.rowtide.source.capture.offset.DatabaseIdentity;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.method.log.LogSource;
import io.rowtide.source.method.trigger.TriggerDialect;
import io.rowtide.source.method.trigger.TriggerEngine;
import io.rowtide.source.method.trigger.TriggerSettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What trigger capture does alike on every engine. An engine adds the SQL of its triggers, and
 * compares what is installed with that.
 */
public abstract class JdbcTriggers implements TriggerDialect {
  /** A trigger whose name holds a hash of its definition, so that one of that name is in order. */
  public record Definition(TableId name, String create) {}

  protected final SourceSessions sessions;
  protected final Connection connection;
  protected final Database database;
  private final ReaderLock lock;

  protected JdbcTriggers(SourceSessions sessions, ReaderLock lock) {
    this.sessions = sessions;
    this.lock = lock;
    connection = sessions.connection();
    database = sessions.database();
  }

  protected static <D extends SourceDialect> SourceEngine<LogSource> engine(
      D dialect, SourceSessions.Client<D, TriggerDialect> triggers) {
    return new TriggerEngine(
        dialect.settings(), dialect.database(), () -> SourceSessions.open(dialect, triggers));
  }

  /** The schema in which the user's unqualified names are made. */
  protected abstract String defaultSchema() throws SQLException;

  protected abstract List<String> schemas() throws SQLException;

  /** The shadow table's schema, in the database's own letter case. */
  protected final String shadowSchema() throws SQLException {
    String chosen = sessions.dialect().settings().get(TriggerSettings.SHADOW_SCHEMA);
    return chosen.isEmpty() ? defaultSchema() : ColumnChoice.find(chosen, schemas()).orElse(chosen);
  }

  /**
   * Makes rows that have only their key, given how a trigger's text for a column becomes a cell.
   */
  protected static Function<List<String>, Row> keyRows(
      Shape shape, BiFunction<Integer, String, Object> cell) {
    return parts -> {
      @Nullable Object[] cells = new Object[shape.columns().size()];
      for (int part = 0; part < parts.size(); part++) {
        int column = shape.key().get(part);
        cells[column] = cell.apply(column, parts.get(part));
      }
      return new Row(cells);
    };
  }

  @Override
  public final ControlConnection control() {
    return sessions.control();
  }

  @Override
  public final DatabaseIdentity identity() throws SQLException {
    return sessions.dialect().identity(connection);
  }

  @Override
  public final void lock() throws SQLException {
    lock.acquire();
  }

  @Override
  public void checkLock(Problems problems) throws SQLException {
    lock.validate(problems);
  }

  @Override
  public String script(List<String> statements) {
    return String.join(";\n", statements) + ";";
  }
}
