package io.rowtide.sink.dialect;

import io.rowtide.core.change.TableId;
import io.rowtide.sink.stage.Field;
import io.rowtide.sink.stage.Loader;
import java.sql.SQLException;
import java.util.List;

/** One server, as one connection sees it. */
public interface Dialect {
  Names names();

  Types types();

  Statements statements();

  Catalog catalog();

  Requirements requirements();

  /** Decides how each field is encoded. An empty replacement leaves a NUL an error. */
  Loader loader(TableId mirror, List<Field> fields, String nulReplacement);

  /** Whether a write failed for the values of its rows, so that other rows could succeed. */
  boolean isFaultOfRows(SQLException failure);
}
