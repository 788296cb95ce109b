package io.rowtide.source.engine.postgres.catalog;

import io.rowtide.core.Digest;
import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.catalog.TableRules;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.engine.SourceSessions;
import io.rowtide.source.engine.postgres.log.PostgresReplicationNames;
import io.rowtide.source.engine.postgres.types.PostgresTypeResolver;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the tables to capture, checks them, and sees that they are published. */
public final class PostgresLogCatalog {

  /**
   * The outcome of one check.
   *
   * @param publication its OID, or zero if there is none
   * @param existing the OIDs of all tables, captured or not
   * @param unpublished the tables that a lock keeps out of the publication for now. They are listed
   *     so that they show as waiting for a snapshot, but must not be read.
   */
  public record Found(
      List<PostgresTable> tables,
      Problems problems,
      long publication,
      Set<Long> existing,
      Set<TableId> unpublished) {}

  /** One consistent reading of the system catalogs. */
  private record Reading(PostgresCatalogState state, Optional<PostgresPublication> publication) {}

  private final Database database;
  private final Connection connection;
  private final TableSelection selection;
  private final PostgresReplicationNames names;
  private final PostgresTypeResolver types;
  private final PostgresCatalogReader reader;
  private final PostgresPublicationManager publisher;

  public PostgresLogCatalog(
      SourceSessions sessions,
      TableSelection selection,
      PostgresReplicationNames names,
      PostgresTypeResolver types)
      throws SQLException {
    this.selection = selection;
    this.names = names;
    this.types = types;
    database = sessions.database();
    connection = sessions.connection();
    reader = new PostgresCatalogReader(database, connection, selection, types);
    publisher =
        new PostgresPublicationManager(
            database, connection, names, connection.getMetaData().getDatabaseMajorVersion());
  }

  public boolean dropOwnPublication() throws SQLException {
    return publisher.drop();
  }

  /** Reports what {@link #check} would, and names that match nothing. It changes nothing. */
  public void validate(Problems problems) throws SQLException {
    Reading reading = read();
    PostgresCatalogState state = reading.state();
    rules(reading).validate(state.ids(), state.chosen(), usable(reading, problems), problems);
  }

  public Found check() throws SQLException {
    types.refresh();
    return check(true);
  }

  private Found check(boolean mayAlign) throws SQLException {
    Reading reading = read();
    PostgresCatalogState state = reading.state();
    Problems problems = new Problems();
    Map<PostgresCatalogTable, ColumnChoice> usable = usable(reading, problems);
    if (reading.publication().isEmpty()) {
      if (!problems.isEmpty()) {
        return new Found(List.of(), problems, 0, state.all().keySet(), Set.of());
      }
      publisher.create();
      return check(true);
    }
    PostgresPublication publication = reading.publication().get();
    List<PostgresCatalogTable> entries = List.copyOf(usable.keySet());
    if (mayAlign
        && publisher.manages(publication)
        && publisher.align(publication, entries, state.all())) {
      return check(false);
    }
    Set<TableId> unpublished =
        entries.stream()
            .filter(table -> publication.membership(table.relation()).isEmpty())
            .map(PostgresCatalogTable::id)
            .collect(Collectors.toSet());
    List<PostgresTable> tables =
        reader.describe(
            state,
            usable,
            (table, choice) ->
                Digest.base64(
                    8,
                    table.relation().oid(),
                    publication.membership(table.relation()).orElse(0L),
                    publication.stamp(),
                    choice.key(),
                    choice.excluded()));
    return new Found(tables, problems, publication.oid(), state.all().keySet(), unpublished);
  }

  private Map<PostgresCatalogTable, ColumnChoice> usable(Reading reading, Problems problems)
      throws SQLException {
    PostgresCatalogState state = reading.state();
    Map<PostgresCatalogTable, ColumnChoice> sound =
        rules(reading).check(state.ids(), state.chosen(), problems);
    List<PostgresCatalogTable> publishable =
        publisher.check(reading.publication(), List.copyOf(sound.keySet()), state.all(), problems);
    sound.keySet().retainAll(Set.copyOf(publishable));
    return sound;
  }

  private TableRules<PostgresCatalogTable> rules(Reading reading) {
    boolean wePublish = reading.publication().map(publisher::manages).orElse(true);
    return new TableRules<>(
        database,
        selection,
        new PostgresLogRequirements(
            database, reader.requirements(reading.state()), publisher.major(), wePublish));
  }

  private Reading read() throws SQLException {

    Reading reading =
        new Reading(
            PostgresCatalogState.beginReading(connection, selection),
            PostgresPublication.read(connection, names.publication()));
    Sql.execute(connection, "COMMIT");
    return reading;
  }
}
