package io.rowtide.source.postgres.catalog;

import io.rowtide.core.Digest;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.postgres.PostgresDatabase;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.offset.OffsetFormat;
import io.rowtide.source.postgres.PostgresNames;
import io.rowtide.source.postgres.catalog.Entry.Attribute;
import io.rowtide.source.postgres.catalog.Entry.Relation;
import io.rowtide.source.postgres.types.PostgresTypes;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the tables to capture, checks them, and sees that they are published. */
public final class Catalogs {
  private static final Logger log = LoggerFactory.getLogger(Catalogs.class);

  /**
   * The outcome of one check.
   *
   * @param publication its OID, or zero if there is none
   * @param existing the OIDs of all tables, captured or not
   */
  public record Found(
      List<PostgresTable> tables, Problems problems, long publication, Set<Long> existing) {}

  /** One consistent reading of the system catalogs. */
  private record Survey(
      Map<Long, Relation> all,
      List<Entry> chosen,
      Map<Long, List<Fingerprint.Part>> typeParts,
      Optional<Publication> publication) {}

  private final Connection connection;
  private final TableSelection selection;
  private final PostgresNames names;
  private final PostgresTypes types;
  private final TableRules rules;
  private final Publisher publisher;
  private final FilledPartitions filled;
  private final Set<String> leftOut = new HashSet<>();

  public Catalogs(
      PostgresDatabase database,
      Connection connection,
      TableSelection selection,
      PostgresNames names,
      PostgresTypes types)
      throws SQLException {
    this.connection = connection;
    this.selection = selection;
    this.names = names;
    this.types = types;
    int major = connection.getMetaData().getDatabaseMajorVersion();
    String role = Sql.one(connection, "SELECT current_user", row -> row.getString(1));
    rules = new TableRules(database, selection, role, major);
    publisher = new Publisher(database, connection, names, major);
    filled = new FilledPartitions(connection);
  }

  /** Whether a statement failed because a table, column or type that it names is no more. */
  public static boolean isGone(SQLException failure) {
    return Set.of("42P01", "42703", "42704", "3F000")
        .contains(String.valueOf(failure.getSQLState()));
  }

  /** Reports what {@link #check} would, and slips in the settings. It changes nothing. */
  public void validate(Problems problems) throws SQLException {
    Survey survey = survey();
    Map<TableId, List<String>> keys = new HashMap<>();
    for (Entry table : usable(survey, keys, problems)) {
      rules.checkSpeed(table, Objects.requireNonNull(keys.get(table.id())), problems);
    }
    OffsetFormat.checkRoom(
        survey.chosen().stream()
            .collect(Collectors.toMap(Entry::id, table -> table.attributes().size())),
        problems);
    selection.checkForSlips(
        ids(survey), survey.chosen().stream().map(Entry::id).toList(), problems);
  }

  public Found check() throws SQLException {
    types.refresh();
    return check(true);
  }

  private Found check(boolean mayAlign) throws SQLException {
    Survey survey = survey();
    Problems problems = new Problems();
    Map<TableId, List<String>> keys = new HashMap<>();
    List<Entry> usable = usable(survey, keys, problems);
    if (survey.publication().isEmpty()) {
      if (!problems.isEmpty()) {
        return new Found(List.of(), problems, 0, survey.all().keySet());
      }
      publisher.create();
      return check(true);
    }
    Publication publication = survey.publication().get();
    if (mayAlign
        && publisher.manages(publication)
        && publisher.align(publication, usable, survey.all())) {
      return check(false);
    }
    Set<Long> withRows = filled.among(usable);
    List<PostgresTable> tables = new ArrayList<>();
    for (Entry table : usable) {
      Optional<Long> membership = publication.membership(table.relation());
      if (membership.isPresent()) {
        List<String> key = Objects.requireNonNull(keys.get(table.id()));
        String identity =
            Digest.base64(8, table.relation().oid(), membership.get(), publication.stamp(), key);
        tables.add(
            describe(table, key, new Fingerprint(identity, table, survey.typeParts(), withRows)));
      }
    }
    return new Found(tables, problems, publication.oid(), survey.all().keySet());
  }

  private List<Entry> usable(Survey survey, Map<TableId, List<String>> keys, Problems problems)
      throws SQLException {
    boolean wePublish = survey.publication().map(publisher::manages).orElse(true);
    List<Entry> sound = new ArrayList<>();
    for (Entry table : survey.chosen()) {
      rules.check(table, wePublish, problems).ifPresent(key -> keys.put(table.id(), key));
      if (keys.containsKey(table.id())) {
        sound.add(table);
      }
    }
    Set<TableId> clashing =
        selection.check(ids(survey), sound.stream().map(Entry::id).toList(), problems);
    sound.removeIf(table -> clashing.contains(table.id()));
    return publisher.check(survey.publication(), sound, survey.all(), problems);
  }

  private Survey survey() throws SQLException {
    // A failure ends the connection's use, and with it the transaction.
    Sql.execute(connection, "BEGIN ISOLATION LEVEL REPEATABLE READ");
    SystemCatalog catalog = new SystemCatalog(connection);
    List<Relation> relations = catalog.relations();
    Map<Long, Relation> all = new LinkedHashMap<>();
    relations.forEach(relation -> all.put(relation.oid(), relation));
    List<Entry> chosen =
        catalog.entries(relations.stream().filter(r -> isChosen(r, all)).toList(), relations);
    List<Long> userTypes =
        chosen.stream()
            .flatMap(table -> table.columns().stream().map(Attribute::type))
            .filter(type -> type >= PostgresTypes.FIRST_USER_OID)
            .distinct()
            .toList();
    Survey survey =
        new Survey(
            all,
            chosen,
            catalog.typeParts(userTypes),
            Publication.read(connection, names.publication()));
    Sql.execute(connection, "COMMIT");
    return survey;
  }

  /** A partition goes with its parent, whether that is captured or excluded. */
  private boolean isChosen(Relation table, Map<Long, Relation> all) {
    for (Relation up = all.get(table.parent()); up != null; up = all.get(up.parent())) {
      if (selection.mentions(up.id())) {
        return false;
      }
    }
    return selection.chooses(table.id());
  }

  private PostgresTable describe(Entry table, List<String> key, Fingerprint fingerprint)
      throws SQLException {
    List<Column> columns = new ArrayList<>();
    List<PostgresTypes.Resolved> resolved = new ArrayList<>();
    for (Attribute column : table.columns()) {
      if (rules.isLogged(column)) {
        PostgresTypes.Resolved type = types.resolve(column.type(), column.modifier());
        resolved.add(type);
        columns.add(new Column(column.name(), type.codec().type()));
      } else if (leftOut.add(table.id() + "." + column.name())) {
        log.warn(
            "{}.{} is not captured: this server leaves such a generated column out of its log.",
            table.id(),
            column.name());
      }
    }
    return new PostgresTable(Shape.keyedBy(table.id(), columns, key), resolved, fingerprint);
  }

  private static List<TableId> ids(Survey survey) {
    return survey.all().values().stream().map(Relation::id).toList();
  }
}
