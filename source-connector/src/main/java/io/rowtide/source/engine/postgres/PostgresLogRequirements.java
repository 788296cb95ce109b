package io.rowtide.source.engine.postgres;

import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.catalog.CaptureEligibility;
import io.rowtide.source.catalog.CatalogColumn;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.catalog.TableRefusal;
import io.rowtide.source.engine.postgres.PostgresCatalogTable.Attribute;
import io.rowtide.source.engine.postgres.PostgresCatalogTable.Index;
import io.rowtide.source.settings.SourceSettings;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a table's key and columns need for the log to give them, and for publishing it to do no
 * harm.
 */
record PostgresLogRequirements(
    Database database, PostgresTableRequirements common, int major, boolean wePublish)
    implements CaptureEligibility.Requirements<PostgresCatalogTable> {
  @Override
  public List<TableRefusal> faults(PostgresCatalogTable table) {
    return common.faults(table);
  }

  /** Before version 18, the log lacks stored generated columns; it always lacks virtual ones. */
  private boolean isLogged(Attribute column) {
    return column.generated().isEmpty() || (major >= 18 && column.generated().equals("s"));
  }

  /** Whether the log gives every column that is not excluded. The problems name any other. */
  @Override
  public boolean checkColumns(PostgresCatalogTable table, ColumnChoice choice, Problems problems) {
    if (choice.key().isEmpty()) {
      return true;
    }
    List<Attribute> unlogged =
        choice.keptOf(table.columns()).stream().filter(column -> !isLogged(column)).toList();
    List<String> names = CatalogColumn.names(unlogged);
    for (String column : names) {
      TableRefusal.of(
              "its column %s is generated, and this server leaves it out of the log."
                  .formatted(column),
              choice.leavingOut(names),
              Remedy.of(RemedyStep.manual("use query or trigger capture, which can read it")))
          .addTo(problems, SourceSettings.COLUMNS_EXCLUDE.key(), table.id());
    }
    return unlogged.isEmpty();
  }

  @Override
  public Optional<TableRefusal> keyFault(PostgresCatalogTable table, List<String> key) {
    if (key.isEmpty()) {
      return Optional.empty();
    }
    return generatedFault(table, key)
        .or(() -> deferredFault(table, key))
        .or(() -> wePublish ? heritageFault(table, key) : Optional.empty())
        .or(() -> identityFault(table, key));
  }

  private Optional<TableRefusal> generatedFault(PostgresCatalogTable table, List<String> key) {

    return table
        .columns(key)
        .filter(column -> !isLogged(column))
        .findFirst()
        .map(
            column ->
                TableRefusal.of(
                        "its key column %s is generated, and the log leaves it out."
                            .formatted(column.name()))
                    .or(SourceSettings.KEY_COLUMNS, "<other columns>"));
  }

  private Optional<TableRefusal> deferredFault(PostgresCatalogTable table, List<String> key) {
    List<Index> unique =
        table.indexes().stream().filter(i -> i.unique() && key.containsAll(i.columns())).toList();
    if (unique.isEmpty() || unique.stream().anyMatch(Index::immediate)) {
      return Optional.empty();
    }
    return Optional.of(
        TableRefusal.mendedBy(
            "its key is deferrable, so two rows can share it within a transaction.",
            "ALTER TABLE %s DROP CONSTRAINT %s, ADD %s (%s)"
                .formatted(
                    name(table),
                    database.quote(unique.get(0).name()),
                    unique.get(0).primary() ? "PRIMARY KEY" : "UNIQUE",
                    database.quoteAll(unique.get(0).columns()))));
  }

  /** A new partition inherits a primary key, and no other replica identity. */
  private Optional<TableRefusal> heritageFault(PostgresCatalogTable table, List<String> key) {
    boolean inherited =
        table.indexes().stream()
            .anyMatch(index -> index.primary() && index.columns().containsAll(key));
    return inherited || !table.relation().isPartitioned()
        ? Optional.empty()
        : Optional.of(
            TableRefusal.mendedBy(
                    "it is partitioned and its key is not in a primary key, so once it was published, updates to each new partition would fail.",
                    "ALTER TABLE %s ADD PRIMARY KEY (%s)"
                        .formatted(name(table), database.quoteAll(key)))
                .or(Remedy.of(RemedyStep.manual("use a publication of your own"))));
  }

  /** Publishing a table with no replica identity would make the application's updates fail. */
  private Optional<TableRefusal> identityFault(PostgresCatalogTable table, List<String> key) {
    List<String> fixes =
        Stream.concat(Stream.of(table), table.leaves().stream())
            .filter(part -> !part.relation().isForeign() && !hasIdentity(part, key))
            .map(
                part ->
                    "ALTER TABLE %s REPLICA IDENTITY %s"
                        .formatted(name(part), identityFor(part, key)))
            .toList();
    return fixes.isEmpty()
        ? Optional.empty()
        : Optional.of(
            TableRefusal.mendedBy(
                "its replica identity does not let the log name a row by its key %s."
                    .formatted(key),
                fixes.toArray(String[]::new)));
  }

  /** Version 18 refuses updates if the identity has a generated column that is not published. */
  private boolean hasIdentity(PostgresCatalogTable table, List<String> key) {
    List<String> identity = table.identityColumns();
    return identity.containsAll(key)
        && (major < 18 || table.columns(identity).allMatch(this::isLogged));
  }

  private String identityFor(PostgresCatalogTable table, List<String> key) {
    return table.indexes().stream()
        .filter(index -> index.unique() && index.immediate() && index.columns().containsAll(key))
        .filter(index -> table.columns(index.columns()).allMatch(Attribute::notNull))
        .findFirst()
        .map(index -> index.primary() ? "DEFAULT" : "USING INDEX " + database.quote(index.name()))
        .orElse("FULL");
  }

  private String name(PostgresCatalogTable table) {
    return database.quote(table.id());
  }
}
