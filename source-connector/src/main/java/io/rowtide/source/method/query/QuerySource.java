package io.rowtide.source.method.query;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.method.query.plan.PollingCatalog;
import io.rowtide.source.method.query.plan.PollingPlans;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** What query capture needs from an engine. */
public interface QuerySource extends PolledSource {
  Database database();

  @Override
  default PollingCatalog catalog(Settings settings, Function<TableId, List<String>> stored) {
    return new PollingPlans(settings, this);
  }

  @Override
  default String describe(SQLException failure) {
    return database().describe(failure);
  }

  /** The chosen tables and views. When validating, slips in the settings are problems too. */
  List<QueryTable> tables(Problems problems, boolean validating) throws SQLException;

  /** Describes a user's SELECT. It is empty, and the problems say why, if it cannot be captured. */
  Optional<QueryTable> query(TableId name, String sql, Problems problems) throws SQLException;

  /** Begins the name of a prepared transaction that had another name until it was prepared. */
  String PREPARED = "prepared ";
}
