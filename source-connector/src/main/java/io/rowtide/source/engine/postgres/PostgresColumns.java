package io.rowtide.source.engine.postgres;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.engine.postgres.types.PostgresTypeResolver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** The captured columns of a table, view or query, with the type of each. */
public record PostgresColumns(Shape shape, List<PostgresTypeResolver.Resolved> types) {
  static PostgresColumns of(
      TableId id,
      List<PostgresCatalogTable.Attribute> all,
      ColumnChoice choice,
      PostgresTypeResolver resolver)
      throws SQLException {
    List<Column> columns = new ArrayList<>();
    List<PostgresTypeResolver.Resolved> types = new ArrayList<>();
    for (PostgresCatalogTable.Attribute column : choice.keptOf(all)) {
      PostgresTypeResolver.Resolved type = resolver.resolve(column.type(), column.modifier());
      types.add(type);
      columns.add(new Column(column.name(), type.codec().type()));
    }
    return new PostgresColumns(Shape.keyedBy(id, columns, choice.key()), types);
  }

  public PostgresTypeResolver.Resolved type(int column) {
    return types.get(column);
  }
}
