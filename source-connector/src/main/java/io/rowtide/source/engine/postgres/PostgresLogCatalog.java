package io.rowtide.source.engine.postgres;

import io.rowtide.core.Digest;
import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.catalog.CaptureEligibility;
import io.rowtide.source.catalog.CaptureKind;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.engine.SourceSessions;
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
  public record Checked(
      List<PostgresTable> tables,
      Problems problems,
      long publication,
      Set<Long> existing,
      Set<TableId> unpublished) {}

  /** The system catalogs and the publication, as one transaction saw them. */
  private record CatalogView(
      PostgresCatalogState state, Optional<PostgresPublication> publication) {}

  private final Database database;
  private final Connection connection;
  private final TableSelection selection;
  private final PostgresReplicationNames names;

  private final PostgresCatalogReader reader;
  private final PostgresPublicationManager publications;

  public PostgresLogCatalog(SourceSessions sessions, Settings settings) throws SQLException {
    selection = new TableSelection(settings, CaptureKind.LOG);
    names = PostgresReplicationNames.of(settings);
    database = sessions.database();
    connection = sessions.connection();
    reader = new PostgresCatalogReader(sessions, selection);
    publications =
        new PostgresPublicationManager(
            database, connection, names, connection.getMetaData().getDatabaseMajorVersion());
  }

  public PostgresTypeResolver types() {
    return reader.types();
  }

  public boolean chooses(TableId table) {
    return selection.chooses(table);
  }

  public boolean dropOwnPublication() throws SQLException {
    return publications.drop();
  }

  /** Reports what {@link #check} would, and names that match nothing. It changes nothing. */
  public void validate(Problems problems) throws SQLException {
    CatalogView view = read();
    PostgresCatalogState state = view.state();
    rules(view).validate(state.ids(), state.chosen(), usable(view, problems), problems);
    view.publication().ifPresent(found -> publications.adviseOn(found, state.chosen(), problems));
  }

  /** The statements that {@link #check} would run on the publication. It changes nothing. */
  public List<String> publishing() throws SQLException {
    CatalogView view = read();
    return publications.pending(
        view.publication(), keyed(usable(view, new Problems())), view.state().all());
  }

  public Checked check() throws SQLException {
    types().refresh();
    return check(true);
  }

  private Checked check(boolean mayAlign) throws SQLException {
    CatalogView view = read();
    PostgresCatalogState state = view.state();
    Problems problems = new Problems();
    Map<PostgresCatalogTable, ColumnChoice> usable = usable(view, problems);
    if (view.publication().isEmpty()) {
      if (!problems.withoutFaults().isEmpty()) {
        return new Checked(List.of(), problems, 0, state.all().keySet(), Set.of());
      }
      publications.create();
      return check(true);
    }
    PostgresPublication publication = view.publication().get();
    List<PostgresCatalogTable> entries = keyed(usable);
    if (mayAlign
        && publications.manages(publication)
        && publications.align(publication, entries, state.all())) {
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
    return new Checked(tables, problems, publication.oid(), state.all().keySet(), unpublished);
  }

  private Map<PostgresCatalogTable, ColumnChoice> usable(CatalogView view, Problems problems)
      throws SQLException {
    PostgresCatalogState state = view.state();
    Map<PostgresCatalogTable, ColumnChoice> sound =
        rules(view).check(state.ids(), state.chosen(), problems);
    if (sound.isEmpty() && view.publication().isEmpty()) {
      return sound;
    }
    Set<PostgresCatalogTable> publishable =
        Set.copyOf(publications.check(view.publication(), keyed(sound), state.all(), problems));
    keyed(sound).stream().filter(table -> !publishable.contains(table)).forEach(sound::remove);
    return sound;
  }

  /** Only these are published. A table with no key is read in full instead. */
  private static List<PostgresCatalogTable> keyed(Map<PostgresCatalogTable, ColumnChoice> tables) {
    return tables.entrySet().stream()
        .filter(table -> !table.getValue().key().isEmpty())
        .map(Map.Entry::getKey)
        .toList();
  }

  private CaptureEligibility<PostgresCatalogTable> rules(CatalogView view) {
    boolean wePublish = view.publication().map(publications::manages).orElse(true);
    return new CaptureEligibility<>(
        database,
        selection,
        new PostgresLogRequirements(
            database, reader.requirements(view.state()), publications.major(), wePublish));
  }

  private CatalogView read() throws SQLException {
    CatalogView view =
        new CatalogView(
            PostgresCatalogState.beginReading(connection, selection),
            PostgresPublication.read(connection, names.publication()));
    Sql.execute(connection, "COMMIT");
    return view;
  }
}
