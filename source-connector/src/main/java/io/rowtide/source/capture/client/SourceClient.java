package io.rowtide.source.capture.client;

import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.fault.Fault;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * A set of connections to one database. After any failure it is closed, and a new one takes its
 * place. Only {@link #close} and {@link #waits} may be called from another thread.
 */
public interface SourceClient extends AutoCloseable {
  SourceInfo origin();

  /** The database's clock. All tasks that ever read the source share it; workers' clocks differ. */
  long clockMicros();

  /** Tells a table that the catalog hides, for lack of a grant, from one that is gone. */
  default Optional<Fault> whyInvisible(TableId table) throws SQLException {
    return Optional.empty();
  }

  /** The columns that the catalog shows of any table, even one that cannot be captured. */
  default List<String> columnNames(TableId table) throws SQLException {
    return List.of();
  }

  /** About how many rows a table has, by the catalog's statistics; zero if it has none. */
  default long estimateRows(TableId table) throws SQLException {
    return 0;
  }

  /** What capture waits for on these connections. Any thread may ask. */
  default Waits waits() {
    return Waits.UNWATCHED;
  }

  @Override
  void close();
}
