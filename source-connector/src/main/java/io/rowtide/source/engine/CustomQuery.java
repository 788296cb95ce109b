package io.rowtide.source.engine;

import io.rowtide.core.change.TableId;
import io.rowtide.source.read.Select;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A user's SELECT, which query capture treats as a table of this name. */
public record CustomQuery(TableId id, String sql) {
  /** Describes one column of a result. Each driver names types in its own way. */
  public interface ColumnDescriber<C> {
    C describe(ResultSet result, int column) throws SQLException;
  }

  /** What follows FROM, but for the alias. */
  public String from() {
    return Select.enclose(sql);
  }

  /** The columns that the query has now, from a result with no rows. */
  public <C> List<C> columns(Connection connection, ColumnDescriber<C> describer)
      throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      try (ResultSet result = statement.executeQuery("SELECT * FROM " + from() + " t LIMIT 0")) {
        List<C> columns = new ArrayList<>();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          columns.add(describer.describe(result, column));
        }
        return columns;
      }
    }
  }
}
