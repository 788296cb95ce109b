package io.rowtide.source.method.query;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.client.SourceClient;
import io.rowtide.source.capture.offset.DatabaseIdentity;
import io.rowtide.source.method.query.plan.PollingCatalog;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** What query capture needs from any source: a database, files or an API. */
public interface PolledSource extends SourceClient {
  /** Tells this source from others, as far as the user may know. */
  DatabaseIdentity identity() throws SQLException;

  /**
   * Its tables, for as long as it is open.
   *
   * @param stored gives the columns that an extracted table has been sent with
   */
  PollingCatalog catalog(Settings settings, Function<TableId, List<String>> stored);

  /** Names for the transactions that are open and may yet write. Empty if they cannot be seen. */
  default Set<String> openTransactions() throws SQLException {
    return Set.of();
  }

  /** One of its failures, in words that hold no password and no row value. */
  String describe(SQLException failure);
}
