package io.rowtide.sink.store.jdbc.dialect;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.store.NamingRules;
import io.rowtide.sink.store.TypeRules;
import io.rowtide.sink.store.jdbc.stage.Field;
import io.rowtide.sink.store.jdbc.stage.Loader;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** One server, as one connection sees it. */
public interface Dialect {
  NamingRules names();

  TypeRules types();

  Statements statements();

  Catalog catalog();

  Requirements requirements();

  /** The schema that a mirror's name has, or else the connection's current one. */
  default Optional<String> schemaOf(String named) throws SQLException {
    return named.isEmpty() ? catalog().currentSchema() : Optional.of(names().fit(named));
  }

  /** Decides how each field is encoded. An empty replacement leaves a NUL an error. */
  Loader loader(Statements sql, TableId mirror, List<Field> fields, String nulReplacement);

  /** Whether a write failed for the values of its rows, so that other rows could succeed. */
  boolean isFaultOfRows(SQLException failure);

  /** What to do about such a failure, if the engine has a cause of its own for it. */
  default Optional<String> remedy(SQLException failure) {
    return Optional.empty();
  }

  /** The fetch size at which the driver does not hold a whole result. */
  default int streamingFetchSize() throws SQLException {
    return 4096;
  }

  /** Makes this transaction's joins look each staged row up, where the server would not. */
  default void preferLookups() throws SQLException {}

  /** Runs one statement of a user's. */
  default void runHook(Connection connection, String statement) throws SQLException {
    Sql.execute(connection, statement);
  }
}
