package io.rowtide.source.engine.postgres;

import io.rowtide.core.Digest;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.catalog.TableRules;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.engine.postgres.types.PostgresTypeResolver;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;

/** Finds the tables to capture, and checks them as every capture method must. */
public final class PostgresCatalogReader {
  private final Database database;
  private final Connection connection;
  private final TableSelection selection;
  private final PostgresTypeResolver types;
  private final PostgresAttachedPartitions attached;
  private final String role;

  public PostgresCatalogReader(
      Database database,
      Connection connection,
      TableSelection selection,
      PostgresTypeResolver types)
      throws SQLException {
    this.database = database;
    this.connection = connection;
    this.selection = selection;
    this.types = types;
    attached = new PostgresAttachedPartitions(connection);
    role = Sql.text(connection, "SELECT current_user");
  }

  public String role() {
    return role;
  }

  /**
   * The tables that can be captured with no log. When validating, names that match nothing are
   * problems too.
   */
  public List<PostgresTable> check(Problems problems, boolean validating) throws SQLException {
    types.refresh();
    PostgresCatalogState state = PostgresCatalogState.beginReading(connection, selection);
    Sql.execute(connection, "COMMIT");
    TableRules<PostgresCatalogTable> rules =
        new TableRules<>(database, selection, requirements(state));
    Map<PostgresCatalogTable, ColumnChoice> sound =
        rules.check(state.ids(), state.chosen(), problems);
    if (validating) {
      rules.validate(state.ids(), state.chosen(), sound, problems);
    }
    return describe(
        state,
        sound,
        (table, choice) ->
            Digest.base64(8, table.relation().oid(), choice.key(), choice.excluded()));
  }

  PostgresTableRequirements requirements(PostgresCatalogState state) {
    return new PostgresTableRequirements(database, selection, role, state);
  }

  /** The function gives the {@link PostgresFingerprint#identity} of each table. */
  List<PostgresTable> describe(
      PostgresCatalogState state,
      Map<PostgresCatalogTable, ColumnChoice> sound,
      BiFunction<PostgresCatalogTable, ColumnChoice, String> identity)
      throws SQLException {
    Set<Long> withRows = attached.among(List.copyOf(sound.keySet()));
    List<PostgresTable> tables = new ArrayList<>();
    for (Map.Entry<PostgresCatalogTable, ColumnChoice> found : sound.entrySet()) {
      PostgresCatalogTable table = found.getKey();
      ColumnChoice choice = found.getValue();
      tables.add(
          new PostgresTable(
              new PostgresFingerprint(
                  identity.apply(table, choice), table, state.typeParts(), withRows),
              PostgresColumns.of(table.id(), table.columns(), choice, types),
              !choice.excluded().isEmpty()));
    }
    return tables;
  }
}
