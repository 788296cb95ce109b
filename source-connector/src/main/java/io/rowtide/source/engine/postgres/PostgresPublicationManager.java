package io.rowtide.source.engine.postgres;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.catalog.TableRefusal;
import io.rowtide.source.engine.postgres.PostgresCatalogTable.Relation;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps our own publication to exactly the captured tables. One that somebody else made is only
 * checked, never altered; ours is known by its comment.
 */
record PostgresPublicationManager(
    Database database, Connection connection, PostgresReplicationNames names, int major) {
  private static final Logger log = LoggerFactory.getLogger(PostgresPublicationManager.class);
  private static final String KEY = PostgresReplicationNames.PUBLICATION.key();

  boolean manages(PostgresPublication publication) {
    return publication.comment().equals(comment());
  }

  /** The tables that are published or that we can publish. The problems name the others. */
  List<PostgresCatalogTable> check(
      Optional<PostgresPublication> found,
      List<PostgresCatalogTable> tables,
      Map<Long, Relation> all,
      Problems problems)
      throws SQLException {
    if (found.isEmpty()) {
      if (mayCreate() && tables.stream().allMatch(t -> t.relation().owned())) {
        return tables;
      }
      problems.add(
          KEY,
          "The publication %s does not exist, and making it needs CREATE on the database and ownership of its tables. As a user who has both, run: CREATE PUBLICATION %s%s WITH (%s);"
              .formatted(
                  names.publication(),
                  quoted(),
                  tables.stream()
                      .map(table -> only(table.relation()))
                      .collect(joining(", ", tables.isEmpty() ? "" : " FOR TABLE ", "")),
                  options()));
      return List.of();
    }
    PostgresPublication publication = found.get();
    boolean generated =
        major >= 18
            && tables.stream()
                .flatMap(table -> table.columns().stream())
                .anyMatch(column -> column.generated().equals("s"));
    if (!publication.complete() || (generated && !publication.generatedColumns())) {
      problems.add(
          KEY,
          "The publication %s leaves out changes that a mirror needs. Run: ALTER PUBLICATION %s SET (publish = 'insert, update, delete, truncate', %s); If others read it too, name a new one in %s."
              .formatted(names.publication(), quoted(), options(), KEY));
      return List.of();
    }
    List<PostgresCatalogTable> usable = new ArrayList<>();
    for (PostgresCatalogTable table : tables) {
      fault(publication, table.relation(), all)
          .ifPresentOrElse(
              fault -> fault.addTo(problems, KEY, table.id()), () -> usable.add(table));
    }
    return usable;
  }

  private Optional<TableRefusal> fault(
      PostgresPublication publication, Relation table, Map<Long, Relation> all) {
    for (Relation up = all.get(table.parent()); up != null; up = all.get(up.parent())) {
      if (!manages(publication) && publication.membership(up).isPresent()) {
        return Optional.of(
            TableRefusal.manual(
                "the publication reports its changes as those of %s.".formatted(up.id()),
                "capture that table instead"));
      }
    }
    if (publication.narrows(table)) {
      return Optional.of(
          TableRefusal.mendedBy(
              "the publication filters its rows or columns.",
              alter("DROP", table),
              alter("ADD", table)));
    }
    if (publication.membership(table).isEmpty() && !(manages(publication) && table.owned())) {
      return Optional.of(
          TableRefusal.mendedBy("it is not in the publication.", alter("ADD", table)));
    }
    return Optional.empty();
  }

  /**
   * Names the tables whose updates and deletes already fail, for being in another's publication.
   */
  void adviseOn(
      PostgresPublication publication, List<PostgresCatalogTable> tables, Problems problems) {
    for (PostgresCatalogTable table : tables) {
      String fixes =
          Stream.concat(Stream.of(table), table.leaves().stream())
              .filter(part -> part.identityColumns().isEmpty())
              .map(part -> "ALTER TABLE " + database.quote(part.id()) + " REPLICA IDENTITY FULL;")
              .collect(joining(" "));
      if (!manages(publication)
          && publication.membership(table.relation()).isPresent()
          && !fixes.isEmpty()) {
        problems.advise(
            PostgresReplicationNames.PUBLICATION,
            "%s is in the publication %s and has no replica identity, so PostgreSQL refuses its updates and deletes. Take it out of the publication, or run: %s"
                .formatted(table.id(), names.publication(), fixes));
      }
    }
  }

  void create() throws SQLException {
    Sql.execute(connection, String.join("; ", creation()));
  }

  /** What {@link #create} and {@link #align} would run for these tables. */
  List<String> pending(
      Optional<PostgresPublication> found,
      List<PostgresCatalogTable> tables,
      Map<Long, Relation> all) {
    if (found.isPresent()) {
      return manages(found.get())
          ? alterations(found.get().tables().keySet(), tables, all)
          : List.of();
    }
    return Stream.concat(creation().stream(), alterations(Set.of(), tables, all).stream()).toList();
  }

  private List<String> creation() {
    return List.of(
        "CREATE PUBLICATION %s WITH (%s)".formatted(quoted(), options()),
        "COMMENT ON PUBLICATION %s IS '%s'".formatted(quoted(), comment()));
  }

  private List<String> alterations(
      Set<Long> published, List<PostgresCatalogTable> tables, Map<Long, Relation> all) {
    Set<Long> wanted = tables.stream().map(t -> t.relation().oid()).collect(Collectors.toSet());
    List<String> statements = new ArrayList<>();
    for (Relation table : all.values()) {
      boolean listed = published.contains(table.oid());
      if (listed != wanted.contains(table.oid())) {
        statements.add(alter(listed ? "DROP" : "ADD", table));
      }
    }
    return statements;
  }

  /** Returns whether there was one of our own. */
  boolean drop() throws SQLException {
    boolean ours =
        PostgresPublication.read(connection, names.publication()).filter(this::manages).isPresent();
    if (ours) {
      Sql.execute(connection, "DROP PUBLICATION " + quoted());
    }
    return ours;
  }

  /** Makes our own publication list these tables and no others. Returns whether it had to act. */
  boolean align(
      PostgresPublication publication, List<PostgresCatalogTable> tables, Map<Long, Relation> all)
      throws SQLException {
    List<String> statements = alterations(publication.tables().keySet(), tables, all);
    for (String statement : statements) {
      try {
        Sql.execute(connection, statement);
      } catch (SQLException failure) {
        if (!database.isLockTimeout(failure) && !database.isMissing(failure)) {
          throw failure;
        }
        log.warn("The table is busy with DDL, so this waits for the next check: {}", statement);
      }
    }
    return !statements.isEmpty();
  }

  private boolean mayCreate() throws SQLException {
    return Sql.isTrue(connection, "SELECT has_database_privilege(current_database(), 'CREATE')");
  }

  private String alter(String action, Relation table) {
    return "ALTER PUBLICATION %s %s TABLE %s".formatted(quoted(), action, only(table));
  }

  /** Without ONLY, a table's heirs would be published too, with or without an identity. */
  private String only(Relation table) {
    return "ONLY " + database.quote(table.id());
  }

  private String options() {
    return "publish_via_partition_root = true"
        + (major >= 18 ? ", publish_generated_columns = stored" : "");
  }

  private String quoted() {
    return database.quote(names.publication());
  }

  /** A prefix holds no quote. */
  private String comment() {
    return "Managed by Rowtide for topic.prefix " + names.prefix();
  }
}
