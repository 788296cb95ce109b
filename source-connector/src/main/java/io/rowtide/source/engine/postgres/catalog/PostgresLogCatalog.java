package io.rowtide.source.engine.postgres.catalog;

import io.rowtide.core.Digest;
import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.postgres.PostgresDatabase;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.engine.postgres.log.PostgresReplicationNames;
import io.rowtide.source.engine.postgres.types.PostgresTypeResolver;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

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
  private record Reading(PostgresCatalogState survey, Optional<PostgresPublication> publication) {}

  private final Connection connection;
  private final TableSelection selection;
  private final PostgresReplicationNames names;
  private final PostgresTypeResolver types;
  private final PostgresTableRequirements rules;
  private final PostgresLogRequirements logRules;
  private final PostgresPublicationManager publisher;
  private final PostgresAttachedPartitions filled;

  public PostgresLogCatalog(
      PostgresDatabase database,
      Connection connection,
      TableSelection selection,
      PostgresReplicationNames names,
      PostgresTypeResolver types)
      throws SQLException {
    this.connection = connection;
    this.selection = selection;
    this.names = names;
    this.types = types;
    int major = connection.getMetaData().getDatabaseMajorVersion();
    rules = PostgresTableRequirements.of(database, selection, connection);
    logRules = new PostgresLogRequirements(rules, major);
    publisher = new PostgresPublicationManager(database, connection, names, major);
    filled = new PostgresAttachedPartitions(connection);
  }

  /** Whether a statement failed because a table, column or type that it names is no more. */
  public static boolean isGone(SQLException failure) {
    return Set.of("42P01", "42703", "42704", "3F000")
        .contains(String.valueOf(failure.getSQLState()));
  }

  public static boolean isLocked(SQLException failure) {
    return "55P03".equals(failure.getSQLState());
  }

  public boolean dropOwnPublication() throws SQLException {
    return publisher.drop();
  }

  /** Reports what {@link #check} would, and slips in the settings. It changes nothing. */
  public void validate(Problems problems) throws SQLException {
    Reading reading = read();
    rules.checkNames(reading.survey(), usable(reading, problems), problems);
  }

  public Found check() throws SQLException {
    types.refresh();
    return check(true);
  }

  private Found check(boolean mayAlign) throws SQLException {
    Reading reading = read();
    PostgresCatalogState survey = reading.survey();
    Problems problems = new Problems();
    Map<PostgresCatalogTable, ColumnChoice> usable = usable(reading, problems);
    if (reading.publication().isEmpty()) {
      if (!problems.isEmpty()) {
        return new Found(List.of(), problems, 0, survey.all().keySet(), Set.of());
      }
      publisher.create();
      return check(true);
    }
    PostgresPublication publication = reading.publication().get();
    List<PostgresCatalogTable> entries = List.copyOf(usable.keySet());
    if (mayAlign
        && publisher.manages(publication)
        && publisher.align(publication, entries, survey.all())) {
      return check(false);
    }
    Set<Long> withRows = filled.among(entries);
    List<PostgresTable> tables = new ArrayList<>();
    Set<TableId> unpublished = new HashSet<>();
    for (PostgresCatalogTable table : entries) {
      Optional<Long> membership = publication.membership(table.relation());
      if (membership.isEmpty()) {
        unpublished.add(table.id());
      }
      ColumnChoice choice = Objects.requireNonNull(usable.get(table));
      String identity =
          Digest.base64(
              8,
              table.relation().oid(),
              membership.orElse(0L),
              publication.stamp(),
              choice.key(),
              choice.excluded());
      tables.add(
          new PostgresTable(
              new PostgresFingerprint(identity, table, survey.typeParts(), withRows),
              table.columns(),
              choice,
              types));
    }
    return new Found(tables, problems, publication.oid(), survey.all().keySet(), unpublished);
  }

  private Map<PostgresCatalogTable, ColumnChoice> usable(Reading reading, Problems problems)
      throws SQLException {
    boolean wePublish = reading.publication().map(publisher::manages).orElse(true);
    Map<PostgresCatalogTable, ColumnChoice> sound =
        rules.check(
            reading.survey(), (table, key) -> logRules.keyFault(table, key, wePublish), problems);
    sound
        .entrySet()
        .removeIf(table -> !logRules.checkColumns(table.getKey(), table.getValue(), problems));
    sound
        .keySet()
        .retainAll(
            Set.copyOf(
                publisher.check(
                    reading.publication(),
                    List.copyOf(sound.keySet()),
                    reading.survey().all(),
                    problems)));
    return sound;
  }

  private Reading read() throws SQLException {
    PostgresCatalogState.begin(connection);
    Reading reading =
        new Reading(
            PostgresCatalogState.take(connection, selection),
            PostgresPublication.read(connection, names.publication()));
    Sql.execute(connection, "COMMIT");
    return reading;
  }
}
