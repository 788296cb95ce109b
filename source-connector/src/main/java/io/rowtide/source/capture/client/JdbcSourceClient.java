package io.rowtide.source.capture.client;

import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.jdbc.Database;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A source that is nothing more than its connections. */
public interface JdbcSourceClient extends SourceClient {
  ControlConnection control();

  default Database database() {
    return control().all().database();
  }

  @Override
  default SourceInfo origin() {
    return control().origin();
  }

  @Override
  default long clockMicros() {
    return control().clock().micros();
  }

  @Override
  default Optional<Fault> whyInvisible(TableId table) throws SQLException {
    return control().all().whyInvisible(table);
  }

  /** The driver takes the names for patterns, so the rows of other tables are passed over. */
  @Override
  default List<String> columnNames(TableId table) throws SQLException {
    DatabaseMetaData catalog = control().connection().getMetaData();
    boolean hasSchemas = catalog.supportsSchemasInTableDefinitions();
    List<String> names = new ArrayList<>();
    try (ResultSet rows =
        catalog.getColumns(hasSchemas ? null : table.schema(), table.schema(), table.name(), "%")) {
      while (rows.next()) {
        if (table.schema().equals(rows.getString(hasSchemas ? "TABLE_SCHEM" : "TABLE_CAT"))
            && table.name().equals(rows.getString("TABLE_NAME"))) {
          names.add(rows.getString("COLUMN_NAME"));
        }
      }
    }
    return names;
  }

  @Override
  default long estimateRows(TableId table) throws SQLException {
    return control().all().estimateRows(table);
  }

  @Override
  default Waits waits() {
    return control().all().waits();
  }

  @Override
  default void close() {
    control().all().close();
  }
}
