package io.rowtide.source.engine.postgres;

import io.rowtide.core.Digest;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.catalog.CaptureEligibility;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.engine.SourceSessions;
import io.rowtide.source.engine.postgres.PostgresCatalogTable.Attribute;
import io.rowtide.source.engine.postgres.types.PostgresTypeResolver;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/** Finds the tables to capture, and checks them as every capture method must. */
public final class PostgresCatalogReader {
  private final Database database;
  private final Connection connection;
  private final TableSelection selection;
  private final PostgresTypeResolver types;
  private final String role;

  /** Whether a partition had rows at first sight. Rows that come later do come through the log. */
  private Map<Long, Boolean> hadRows = Map.of();

  public PostgresCatalogReader(SourceSessions sessions, TableSelection selection)
      throws SQLException {
    this.selection = selection;
    database = sessions.database();
    connection = sessions.connection();
    types = new PostgresTypeResolver(connection);
    role = Sql.text(connection, "SELECT current_user");
  }

  public PostgresTypeResolver types() {
    return types;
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
    CaptureEligibility<PostgresCatalogTable> rules =
        new CaptureEligibility<>(database, selection, requirements(state));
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
    Set<Long> withRows = attachedWithRows(sound.keySet());
    List<PostgresTable> tables = new ArrayList<>();
    for (Map.Entry<PostgresCatalogTable, ColumnChoice> found : sound.entrySet()) {
      PostgresCatalogTable table = found.getKey();
      ColumnChoice choice = found.getValue();
      tables.add(
          new PostgresTable(
              new PostgresFingerprint(
                  identity.apply(table, choice),
                  table,
                  state.typeParts(),
                  withRows,
                  state.partitions()),
              PostgresColumns.of(table.id(), table.columns(), choice, types),
              !choice.excluded().isEmpty()));
    }
    return tables;
  }

  /** The partitions that may have been attached with rows, which the log never carried. */
  private Set<Long> attachedWithRows(Set<PostgresCatalogTable> tables) throws SQLException {
    Map<Long, Boolean> answers = new HashMap<>();
    for (PostgresCatalogTable leaf :
        tables.stream().flatMap(table -> table.leaves().stream()).toList()) {
      // ATTACH PARTITION rewrites every column's row, so one that is untouched rules it out.
      if (leaf.columns().stream().noneMatch(Attribute::original)) {
        long oid = leaf.relation().oid();
        Boolean known = hadRows.get(oid);
        answers.put(oid, known != null ? known : mayHaveRows(oid));
      }
    }
    hadRows = answers;
    return answers.keySet().stream().filter(answers::get).collect(Collectors.toSet());
  }

  /** Asking for the size would wait behind an exclusive lock. */
  private boolean mayHaveRows(long oid) throws SQLException {
    return Sql.isTrue(
        connection,
        """
        SELECT CASE WHEN EXISTS (SELECT FROM pg_locks WHERE relation = ?::oid AND mode = 'AccessExclusiveLock')
               THEN true ELSE pg_relation_size(?::oid) IS DISTINCT FROM 0 END""",
        oid,
        oid);
  }
}
