package io.rowtide.source.postgres.catalog;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.postgres.PostgresDatabase;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.postgres.catalog.Entry.Attribute;
import io.rowtide.source.postgres.catalog.Entry.Index;
import io.rowtide.source.settings.SourceSettings;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a table needs for its capture to be exact and harmless, with the SQL that gives it. */
record TableRules(PostgresDatabase database, TableSelection selection, String role, int major) {

  /** Before version 18, the log lacks stored generated columns; it always lacks virtual ones. */
  boolean isLogged(Attribute column) {
    return column.generated().isEmpty() || (major >= 18 && column.generated().equals("s"));
  }

  /** The table's key if it can be captured; else nothing, and the problems say why. */
  Optional<List<String>> check(Entry table, boolean wePublish, Problems problems) {
    List<String> names = table.columns().stream().map(Attribute::name).toList();
    Optional<List<String>> declared = selection.declaredKey(table.id(), names, problems);
    if (declared.isEmpty()) {
      return declared;
    }
    boolean byUser = !declared.get().isEmpty();
    List<String> key = byUser ? declared.get() : naturalKey(table);
    Optional<String> keyFault =
        keyFault(table, key)
            .or(() -> wePublish ? heritageFault(table, key) : Optional.empty())
            .or(() -> identityFault(table, key));
    String keySetting = byUser ? selection.keySetting(table.id()) : SourceSettings.TABLES.key();
    keyFault.ifPresent(fault -> TableSelection.refuse(problems, keySetting, table.id(), fault));
    List<String> others =
        Stream.of(storageFaults(table), accessFaults(table), exclusionFaults(table))
            .flatMap(faults -> faults)
            .toList();
    others.forEach(
        fault -> TableSelection.refuse(problems, SourceSettings.TABLES.key(), table.id(), fault));
    return keyFault.isEmpty() && others.isEmpty() ? Optional.of(key) : Optional.empty();
  }

  /** With no index on the key, each chunk of a snapshot sorts the whole table. */
  void checkSpeed(Entry table, List<String> key, Problems problems) {
    if (table.relation().rows() > TableSelection.MOST_UNINDEXED_ROWS
        && table.indexes().stream().noneMatch(index -> index.columns().get(0).equals(key.get(0)))) {
      selection.refuseUnindexed(
          problems,
          table.id(),
          "CREATE UNIQUE INDEX CONCURRENTLY ON %s (%s)"
              .formatted(database.quote(table.id()), quoted(key)));
    }
  }

  private static List<String> naturalKey(Entry table) {
    return table.indexes().stream()
        .filter(index -> index.unique() && (index.immediate() || index.primary()))
        .map(Index::columns)
        .filter(columns -> columns(table, columns).allMatch(Attribute::notNull))
        .findFirst()
        .orElse(List.of());
  }

  private Optional<String> keyFault(Entry table, List<String> key) {
    String name = database.quote(table.id());
    if (key.isEmpty()) {
      return Optional.of(TableSelection.keyless(table.id(), name));
    }
    for (Attribute column : columns(table, key).toList()) {
      if (!column.notNull()) {
        return Optional.of(
            "its key column %s allows NULL. Run: ALTER TABLE %s ALTER %s SET NOT NULL;"
                .formatted(column.name(), name, database.quote(column.name())));
      } else if (!isLogged(column)) {
        return Optional.of(
            "its key column %s is generated, and the log leaves it out. Name other columns in %s."
                .formatted(
                    column.name(), Settings.overrideKey(SourceSettings.KEY_COLUMNS, table.id())));
      }
    }
    List<Index> unique =
        table.indexes().stream().filter(i -> i.unique() && key.containsAll(i.columns())).toList();
    if (!unique.isEmpty() && unique.stream().noneMatch(Index::immediate)) {
      return Optional.of(
          "its key is deferrable, so two rows can share it within a transaction. Run: ALTER TABLE %s DROP CONSTRAINT %s, ADD %s (%s);"
              .formatted(
                  name,
                  database.quote(unique.get(0).name()),
                  unique.get(0).primary() ? "PRIMARY KEY" : "UNIQUE",
                  quoted(unique.get(0).columns())));
    }
    return Optional.empty();
  }

  /** A new partition inherits a primary key, and no other replica identity. */
  private Optional<String> heritageFault(Entry table, List<String> key) {
    boolean inherited =
        table.indexes().stream()
            .anyMatch(index -> index.primary() && index.columns().containsAll(key));
    return inherited || !table.relation().isPartitioned()
        ? Optional.empty()
        : Optional.of(
            "it is partitioned and its key is not in a primary key, so once it was published, updates to each new partition would fail. Run: ALTER TABLE %s ADD PRIMARY KEY (%s); or use a publication of your own."
                .formatted(database.quote(table.id()), quoted(key)));
  }

  private Stream<String> exclusionFaults(Entry table) {
    return table.partitions().stream()
        .map(Entry::id)
        .filter(selection::excludes)
        .map(
            "its partition %s is in tables.exclude, but a table is captured with all its partitions. Take that out."
                ::formatted);
  }

  /** Publishing a table with no replica identity would make the application's updates fail. */
  private Optional<String> identityFault(Entry table, List<String> key) {
    List<String> fixes =
        Stream.concat(Stream.of(table), table.leaves().stream())
            .filter(part -> !part.relation().isForeign() && !hasIdentity(part, key))
            .map(
                part ->
                    "ALTER TABLE %s REPLICA IDENTITY %s;"
                        .formatted(database.quote(part.id()), identityFor(part, key)))
            .toList();
    return fixes.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "its replica identity does not let the log name a row by its key %s. Run: %s"
                .formatted(key, String.join(" ", fixes)));
  }

  /** Version 18 refuses updates if the identity has a generated column that is not published. */
  private boolean hasIdentity(Entry table, List<String> key) {
    List<String> identity = table.identityColumns();
    return identity.containsAll(key)
        && (major < 18 || columns(table, identity).allMatch(this::isLogged));
  }

  private String identityFor(Entry table, List<String> key) {
    return table.indexes().stream()
        .filter(index -> index.unique() && index.immediate() && index.columns().containsAll(key))
        .filter(index -> columns(table, index.columns()).allMatch(Attribute::notNull))
        .findFirst()
        .map(index -> index.primary() ? "DEFAULT" : "USING INDEX " + database.quote(index.name()))
        .orElse("FULL");
  }

  private Stream<String> storageFaults(Entry table) {
    return Stream.concat(Stream.of(table), table.leaves().stream())
        .map(Entry::relation)
        .filter(part -> part.isForeign() || !part.logged())
        .map(
            part ->
                part.isForeign()
                    ? "%s is a foreign table, whose changes are in another server's log. Capture it there."
                        .formatted(part.id())
                    : "%s is unlogged. Run: ALTER TABLE %s SET LOGGED;"
                        .formatted(part.id(), database.quote(part.id())));
  }

  private Stream<String> accessFaults(Entry table) {
    Stream.Builder<String> faults = Stream.builder();
    String quotedRole = database.quote(role);
    if (!table.relation().readable()) {
      faults.add(
          "%s may not read it. Run: GRANT USAGE ON SCHEMA %s TO %s; GRANT SELECT ON %s TO %s;"
              .formatted(
                  role,
                  database.quote(table.id().schema()),
                  quotedRole,
                  database.quote(table.id()),
                  quotedRole));
    }
    if (table.relation().filtered()) {
      faults.add(
          "row-level security would hide rows from its snapshot. Run: ALTER ROLE %s BYPASSRLS;"
              .formatted(quotedRole));
    }
    return faults.build();
  }

  private static Stream<Attribute> columns(Entry table, List<String> names) {
    return table.columns().stream().filter(column -> names.contains(column.name()));
  }

  private String quoted(List<String> columns) {
    return columns.stream().map(database::quote).collect(joining(", "));
  }
}
