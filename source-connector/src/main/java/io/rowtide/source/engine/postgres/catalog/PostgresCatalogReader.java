package io.rowtide.source.engine.postgres.catalog;

import io.rowtide.core.Digest;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.postgres.PostgresDatabase;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.engine.postgres.types.PostgresTypeResolver;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds and checks the tables of a capture method that only reads them, and needs no log. */
public final class PostgresCatalogReader {
  private final Connection connection;
  private final TableSelection selection;
  private final PostgresTypeResolver types;
  private final PostgresTableRequirements rules;
  private final PostgresAttachedPartitions filled;

  public PostgresCatalogReader(
      PostgresDatabase database,
      Connection connection,
      TableSelection selection,
      PostgresTypeResolver types)
      throws SQLException {
    this.connection = connection;
    this.selection = selection;
    this.types = types;
    rules = PostgresTableRequirements.of(database, selection, connection);
    filled = new PostgresAttachedPartitions(connection);
  }

  /** When validating, slips in the settings are problems too. */
  public List<PostgresTable> check(Problems problems, boolean validating) throws SQLException {
    types.refresh();
    PostgresCatalogState.begin(connection);
    PostgresCatalogState survey = PostgresCatalogState.take(connection, selection);
    Sql.execute(connection, "COMMIT");
    Map<PostgresCatalogTable, ColumnChoice> sound =
        rules.check(survey, (table, key) -> Optional.empty(), problems);
    if (validating) {
      rules.checkNames(survey, sound, problems);
    }
    Set<Long> withRows = filled.among(List.copyOf(sound.keySet()));
    List<PostgresTable> tables = new ArrayList<>();
    for (Map.Entry<PostgresCatalogTable, ColumnChoice> found : sound.entrySet()) {
      PostgresCatalogTable table = found.getKey();
      ColumnChoice choice = found.getValue();
      String identity = Digest.base64(8, table.relation().oid(), choice.key(), choice.excluded());
      tables.add(
          new PostgresTable(
              new PostgresFingerprint(identity, table, survey.typeParts(), withRows),
              table.columns(),
              choice,
              types));
    }
    return tables;
  }
}
