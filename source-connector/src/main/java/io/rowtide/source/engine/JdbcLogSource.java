package io.rowtide.source.engine;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.capture.client.ControlConnection;
import io.rowtide.source.capture.client.JdbcSourceClient;
import io.rowtide.source.capture.offset.LogOffset;
import io.rowtide.source.capture.snapshot.Chunk;
import io.rowtide.source.catalog.CapturableTables;
import io.rowtide.source.catalog.SourceTable;
import io.rowtide.source.method.log.LogSource;
import io.rowtide.source.read.ReadableTable;
import io.rowtide.source.read.TableUnavailable;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * What log capture does alike on every engine: it keeps the tables of the last catalog check, and
 * reads their snapshot chunks. An engine adds the reading of its log.
 */
public abstract class JdbcLogSource<T extends SourceTable> implements LogSource, JdbcSourceClient {
  protected final SourceSessions sessions;
  protected final Map<TableId, T> tables = new LinkedHashMap<>();
  protected boolean catalogStale;

  protected JdbcLogSource(SourceSessions sessions) {
    this.sessions = sessions;
  }

  /** The SQL for a read that sees all that the log has delivered; empty if none can just now. */
  protected abstract Optional<TableSql> snapshotSql(T table)
      throws SQLException, InterruptedException;

  /** Takes the outcome of a catalog check. */
  protected final CapturableTables follow(List<T> found, Problems problems) {
    catalogStale = false;
    tables.clear();
    found.forEach(table -> tables.put(table.shape().table(), table));
    return new CapturableTables(found, problems);
  }

  @Override
  public final ControlConnection control() {
    return sessions.control();
  }

  /** Most servers keep their log by its age, whoever reads it. */
  @Override
  public void release(LogOffset stored) {}

  @Override
  public boolean isCatalogStale() throws SQLException {
    return catalogStale;
  }

  @Override
  public final Chunk read(TableId id, List<String> after, int rows, long bytes)
      throws SQLException, InterruptedException, TableUnavailable {
    return Chunk.read(rows(id), after, rows, bytes, this);
  }

  @Override
  public final ReadableTable rows(TableId id)
      throws SQLException, InterruptedException, TableUnavailable {
    return sessions.rows(
        snapshotSql(Objects.requireNonNull(tables.get(id))).orElseThrow(TableUnavailable::busy));
  }
}
