package io.rowtide.source.engine.postgres;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.postgres.PostgresDatabase;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.engine.postgres.PostgresCatalogTable.Attribute;
import io.rowtide.source.engine.postgres.PostgresCatalogTable.Relation;
import io.rowtide.source.engine.postgres.types.PostgresTypeResolver;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One reading of the system catalogs.
 *
 * @param children for each table's OID, the tables that inherit from it and are not partitions
 */
record PostgresCatalogState(
    Map<Long, Relation> all,
    List<PostgresCatalogTable> chosen,
    Map<Long, List<PostgresFingerprint.Part>> typeParts,
    Map<Long, List<TableId>> children) {
  /**
   * Leaves its transaction open, for the caller to read more in and commit. A failure ends the
   * connection's use, and with it the transaction.
   */
  static PostgresCatalogState beginReading(Connection connection, TableSelection selection)
      throws SQLException {
    PostgresDatabase.begin(connection, "ISOLATION LEVEL REPEATABLE READ", List.of());
    PostgresCatalogQueries catalog = new PostgresCatalogQueries(connection);
    List<Relation> relations =
        catalog.relations().stream()
            .filter(relation -> !relation.isView() || selection.takesView(relation.id()))
            .toList();
    Map<Long, Relation> all = new LinkedHashMap<>();
    relations.forEach(relation -> all.put(relation.oid(), relation));
    List<PostgresCatalogTable> chosen =
        catalog.entries(
            relations.stream().filter(relation -> isChosen(relation, all, selection)).toList(),
            relations);
    List<Long> userTypes =
        chosen.stream()
            .flatMap(table -> table.columns().stream().map(Attribute::type))
            .filter(type -> type >= PostgresTypeResolver.FIRST_USER_OID)
            .distinct()
            .toList();
    return new PostgresCatalogState(
        all,
        chosen,
        catalog.typeParts(userTypes),
        catalog.children(chosen.stream().map(table -> table.relation().oid()).toList()));
  }

  /** A partition goes with its parent, whether that is captured or excluded. */
  private static boolean isChosen(
      Relation table, Map<Long, Relation> all, TableSelection selection) {
    for (Relation up = all.get(table.parent()); up != null; up = all.get(up.parent())) {
      if (selection.mentions(up.id())) {
        return false;
      }
    }
    return selection.chooses(table.id());
  }

  List<TableId> ids() {
    return all.values().stream().map(Relation::id).toList();
  }
}
