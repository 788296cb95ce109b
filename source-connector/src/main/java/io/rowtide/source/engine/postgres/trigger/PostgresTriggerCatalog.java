package io.rowtide.source.engine.postgres.trigger;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.source.engine.CatalogRows;
import io.rowtide.source.engine.postgres.PostgresTable;
import io.rowtide.source.method.trigger.TriggerNames;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What the catalog shows of one connector's objects, in any schema. */
record PostgresTriggerCatalog(
    Map<TableId, Routine> functions, Map<Long, List<Trigger>> triggers, List<Table> shadows) {
  /** Its owner writes the shadow table on the application's behalf. */
  record Routine(TableId name, long oid, String body, boolean ours, boolean mayWrite) {}

  /**
   * A row of {@code pg_trigger}.
   *
   * @param version changes when it is made anew, disabled or enabled
   * @param touched whether that has happened since it was made
   */
  record Trigger(String name, long function, boolean always, String version, boolean touched) {}

  record Table(TableId name, boolean ours, boolean usable) {}

  private static final String FUNCTIONS =
      """
      SELECT n.nspname, p.proname, p.oid, p.prosrc, pg_has_role(p.proowner, 'USAGE'),
        p.prosecdef AND has_schema_privilege(p.proowner, n.oid, 'USAGE') AND coalesce((SELECT has_table_privilege(p.proowner, c.oid, 'INSERT')
          FROM pg_class c WHERE c.relnamespace = n.oid AND c.relname = ?), false)
      FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace WHERE starts_with(p.proname, ?)""";

  private static final String TRIGGERS =
      """
      SELECT t.tgrelid, t.tgname, t.tgfoid, t.tgenabled = 'A', concat(t.oid, ' ', t.xmin),
        NOT EXISTS (SELECT FROM pg_depend d WHERE d.classid = t.tableoid AND d.objid = t.oid AND d.xmin = t.xmin)
      FROM pg_trigger t WHERE starts_with(t.tgname, ?) ORDER BY 1, 2""";

  private static final String SHADOWS =
      """
      SELECT n.nspname, c.relname, pg_has_role(c.relowner, 'USAGE'),
        has_schema_privilege(n.oid, 'USAGE') AND (SELECT bool_and(has_table_privilege(c.oid, needed))
          FROM unnest('{SELECT,INSERT,UPDATE,DELETE}'::text[]) needed)
      FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE c.relname = ? AND c.relkind = 'r'""";

  static PostgresTriggerCatalog read(Connection connection, TriggerNames names)
      throws SQLException {
    return new PostgresTriggerCatalog(
        Sql.map(
            connection,
            FUNCTIONS,
            CatalogRows.as(TableId.class),
            CatalogRows.as(Routine.class),
            names.shadow(),
            names.stem()),
        Sql.grouped(
            connection,
            TRIGGERS,
            row -> row.getLong(1),
            CatalogRows.afterKey(Trigger.class),
            names.stem()),
        Sql.list(connection, SHADOWS, CatalogRows.as(Table.class), names.shadow()));
  }

  /** Empty unless the table's function and triggers are just as they should be. */
  String stamp(PostgresTable table, PostgresTriggerSql sql) {
    Routine function = functions.get(sql.function(table));
    List<String> names = List.of(sql.rowTrigger(table), sql.truncateTrigger(table));
    List<Trigger> own = triggersOf(List.of(table.oid()), names);
    List<Trigger> clones = triggersOf(table.partitionOids(), names);
    boolean inOrder =
        function != null
            && function.mayWrite()
            && function.body().equals(sql.body(table))
            && own.size() == names.size()
            && Stream.concat(own.stream(), clones.stream())
                .allMatch(trigger -> trigger.always() && trigger.function() == function.oid());
    // A new partition's trigger is left out, since it has missed nothing.
    return inOrder
        ? Stream.concat(own.stream(), clones.stream().filter(Trigger::touched))
            .map(Trigger::version)
            .collect(joining(","))
        : "";
  }

  private List<Trigger> triggersOf(List<Long> tables, List<String> names) {
    return tables.stream()
        .flatMap(oid -> triggers.getOrDefault(oid, List.of()).stream())
        .filter(trigger -> names.contains(trigger.name()))
        .toList();
  }
}
