package io.rowtide.source.engine.generic;

import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.jdbc.generic.GenericDatabase;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.client.SourceEngine;
import io.rowtide.source.capture.client.Waits;
import io.rowtide.source.capture.offset.DatabaseIdentity;
import io.rowtide.source.catalog.CaptureEligibility;
import io.rowtide.source.catalog.CatalogColumn;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.catalog.TableRefusal;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.method.query.QueryEngine;
import io.rowtide.source.method.query.QuerySettings;
import io.rowtide.source.method.query.QuerySource;
import io.rowtide.source.method.query.QueryTable;
import io.rowtide.source.method.query.plan.PollingPlans;
import io.rowtide.source.read.CursorType;
import io.rowtide.source.read.Select;
import io.rowtide.source.settings.SourceSettings;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Presents any database that has a JDBC driver to query capture. */
public final class GenericSource implements QuerySource {
  /** No standard SQL gives a server's time with its zone, so the clock is this machine's. */
  private final long startMicros = CursorType.ticks(Instant.now()) - System.nanoTime() / 1000;

  private final Settings settings;
  private final GenericDatabase database;
  private final DatabaseFlavor flavor;
  private final GenericSessions sessions;
  private final TableSelection selection;
  private final GenericCatalog catalog;
  private final Waits waits;
  private final String databaseName;

  /** A table keeps what it has learnt for as long as its description stands. */
  private final Map<DescribedRelation, QueryTable> known = new HashMap<>();

  public static SourceEngine<QuerySource> engine(Settings settings) {
    GenericDatabase database = new GenericDatabase(Login.of(settings));
    return new QueryEngine(settings, database, () -> new GenericSource(settings, database));
  }

  private GenericSource(Settings settings, GenericDatabase database) throws SQLException {
    this.settings = settings;
    this.database = database;
    flavor = DatabaseFlavor.of(database);
    sessions = new GenericSessions(flavor);
    selection = QuerySettings.selection(settings);
    catalog = new GenericCatalog(flavor, sessions, selection);
    waits = Waits.hinting(sessions::whyBusy);
    databaseName =
        sessions.run(connection -> Objects.requireNonNullElse(connection.getCatalog(), ""));
  }

  @Override
  public Database database() {
    return database;
  }

  @Override
  public SourceInfo origin() {
    return new SourceInfo(
        database.subprotocol(),
        settings.get(SourceSettings.TOPIC_PREFIX),
        databaseName.isEmpty() ? Relation.NO_SCHEMA : databaseName);
  }

  @Override
  public long clockMicros() {
    return startMicros + System.nanoTime() / 1000;
  }

  /** JDBC has no id for a database, so it is known by where it is. */
  @Override
  public DatabaseIdentity identity() {
    String place = database.location() + " " + databaseName;
    return DatabaseIdentity.of(place, place, List.of());
  }

  @Override
  public List<QueryTable> tables(Problems problems, boolean validating) throws SQLException {
    GenericCatalog.Reading reading = catalog.read();
    reading
        .refused()
        .forEach(
            (table, cause) ->
                TableRefusal.manual(
                        "it cannot be selected from: " + cause,
                        "grant SELECT on it, or mend it in the source")
                    .addTo(problems, SourceSettings.TABLES.key(), table));
    CaptureEligibility<DescribedRelation> eligibility =
        new CaptureEligibility<>(database, selection, table -> List.of());
    Map<DescribedRelation, ColumnChoice> sound =
        eligibility.check(reading.existing(), reading.chosen(), problems);
    if (validating && reading.refused().isEmpty()) {
      eligibility.validate(reading.existing(), reading.chosen(), sound, problems);
    }
    known.keySet().retainAll(sound.keySet());
    List<QueryTable> tables = new ArrayList<>();
    for (Map.Entry<DescribedRelation, ColumnChoice> found : sound.entrySet()) {
      DescribedRelation described = found.getKey();
      if (!known.containsKey(described)) {
        readable(described, found.getValue(), SourceSettings.TABLES.key(), problems)
            .ifPresent(table -> known.put(described, table));
      }
      Optional.ofNullable(known.get(described)).ifPresent(tables::add);
    }
    return tables;
  }

  @Override
  public Optional<QueryTable> query(TableId id, String sql, Problems problems) throws SQLException {
    Relation relation = new Relation(id, Select.enclose(sql), Relation.Origin.QUERY);
    DescribedRelation described =
        sessions.run(
            connection -> {
              database.requireConfinedSql(connection, relation.from());
              return catalog.describe(connection, relation);
            });
    Optional<ColumnChoice> choice =
        selection.chooseQueryColumns(id, CatalogColumn.names(described.columns()), problems);
    return choice.isEmpty()
        ? Optional.empty()
        : readable(
            described, choice.get(), Settings.overrideKey(QuerySettings.QUERY, id), problems);
  }

  private Optional<QueryTable> readable(
      DescribedRelation described, ColumnChoice choice, String key, Problems problems)
      throws SQLException {
    TableId id = described.id();
    List<GenericColumn> unreadable =
        choice.keptOf(described.columns()).stream()
            .filter(column -> flavor.reader(column).isEmpty())
            .toList();
    if (!unreadable.isEmpty()) {
      new CastAdvice(flavor, described, choice).ofTypes(unreadable).addTo(problems, key, id);
      return Optional.empty();
    }
    String filter = settings.get(QuerySettings.WHERE, id);
    try {
      if (!filter.isEmpty()) {
        sessions.run(
            connection -> {
              database.requireConfinedSql(connection, Select.enclose(filter));
              return true;
            });
      }
    } catch (SQLException unconfined) {
      PollingPlans.refuseSql(settings, QuerySettings.WHERE, id, database, unconfined, problems);
      return Optional.empty();
    }
    return Optional.of(
        new QueryTable(
            new GenericTable(
                new GenericTableSql(flavor, described, choice, filter), sessions, catalog),
            described.allColumns(choice.key()),
            described.isView() ? null : described,
            Map.of()));
  }

  @Override
  public List<String> columnNames(TableId table) {
    return catalog.columnNames(table);
  }

  @Override
  public Waits waits() {
    return waits;
  }

  @Override
  public void close() {
    waits.close();
    sessions.close();
  }
}
