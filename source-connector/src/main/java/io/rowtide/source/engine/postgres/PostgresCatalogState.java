package io.rowtide.source.engine.postgres;

import static java.util.stream.Collectors.groupingBy;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.postgres.PostgresDatabase;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.engine.CatalogRows;
import io.rowtide.source.engine.postgres.PostgresCatalogTable.Attribute;
import io.rowtide.source.engine.postgres.PostgresCatalogTable.Index;
import io.rowtide.source.engine.postgres.PostgresCatalogTable.Relation;
import io.rowtide.source.engine.postgres.types.PostgresTypeResolver;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * One reading of the system catalogs. No query here takes a lock on a user's table.
 *
 * @param typeParts for each type, the enum labels and composite fields inside it, on which its text
 *     depends
 * @param children for each table's OID, the tables that inherit from it and are not partitions
 * @param partitions for each partitioned table's OID, those directly below it
 */
record PostgresCatalogState(
    Map<Long, Relation> all,
    List<PostgresCatalogTable> chosen,
    Map<Long, List<PostgresFingerprint.Part>> typeParts,
    Map<Long, List<TableId>> children,
    Map<Long, List<PostgresPartitions.Child>> partitions) {
  private static final String RELATIONS =
      """
      SELECT c.oid, n.nspname, c.relname, n.oid, c.relkind, coalesce(i.inhparent, 0),
             coalesce(i.xmin::text, ''), c.relpersistence = 'p', c.relreplident, c.relfilenode,
             has_table_privilege(c.oid, 'SELECT') AND has_schema_privilege(n.oid, 'USAGE'),
             c.relrowsecurity AND row_security_active(c.oid), pg_has_role(c.relowner, 'USAGE'),
             c.reltuples
      FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
      LEFT JOIN pg_inherits i ON i.inhrelid = c.oid AND c.relispartition
      WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm') AND c.relpersistence <> 't' AND c.oid >= 16384
        AND n.nspname <> 'information_schema' AND i.inhdetachpending IS NOT TRUE
      ORDER BY 2, 3""";

  /** No later command touches the row of the system column ctid, so it dates the creation. */
  private static final String ATTRIBUTES =
      """
      SELECT a.attrelid, a.attname, a.atttypid, a.atttypmod, a.attnotnull, a.attgenerated,
             a.attisdropped, a.xmin::text, a.atthasmissing, a.xmin = s.xmin AND a.cmin = s.cmin
      FROM pg_attribute a LEFT JOIN pg_attribute s ON s.attrelid = a.attrelid AND s.attnum = -1
      WHERE a.attrelid = ANY (?::oid[]) AND a.attnum > 0 ORDER BY a.attrelid, a.attnum""";

  private static final String INDEXES =
      """
      SELECT i.indrelid, c.relname, i.indisprimary, i.indisunique, i.indimmediate, i.indisreplident,
             ARRAY(SELECT a.attname::text FROM unnest(i.indkey) WITH ORDINALITY k (number, place)
                   JOIN pg_attribute a ON a.attrelid = i.indrelid AND a.attnum = k.number
                   WHERE k.place <= i.indnkeyatts ORDER BY k.place)
      FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid
      WHERE i.indrelid = ANY (?::oid[]) AND i.indisvalid AND i.indpred IS NULL AND i.indexprs IS NULL
      ORDER BY i.indisprimary DESC, i.indisreplident DESC, i.indexrelid""";

  private static final String CHILDREN =
      """
      SELECT i.inhparent, n.nspname, c.relname
      FROM pg_inherits i JOIN pg_class c ON c.oid = i.inhrelid JOIN pg_namespace n ON n.oid = c.relnamespace
      WHERE i.inhparent = ANY (?::oid[]) AND NOT c.relispartition AND c.relpersistence <> 't'
      ORDER BY 1, 2, 3""";

  private static final String TYPE_PARTS =
      """
      WITH RECURSIVE reached (root, type) AS (
        SELECT type, type FROM unnest(?::oid[]) type
        UNION
        SELECT root, inside FROM reached JOIN pg_type t ON t.oid = type, LATERAL (
          VALUES (t.typbasetype), (t.typelem)
          UNION ALL SELECT rngsubtype FROM pg_range WHERE t.oid IN (rngtypid, rngmultitypid)
          UNION ALL SELECT atttypid FROM pg_attribute WHERE attrelid = t.typrelid AND attnum > 0
        ) next (inside) WHERE inside >= 16384)
      SELECT root, e.oid, e.enumlabel::text FROM reached JOIN pg_enum e ON e.enumtypid = type
      UNION ALL
      SELECT root, 0, concat_ws(' ', t.oid, attnum, atttypid) FROM reached JOIN pg_type t ON t.oid = type
      JOIN pg_attribute ON attrelid = t.typrelid AND attnum > 0 AND NOT attisdropped
      ORDER BY 1, 2, 3""";

  /**
   * Leaves its transaction open, for the caller to read more in and commit. A failure ends the
   * connection's use, and with it the transaction.
   */
  static PostgresCatalogState beginReading(Connection connection, TableSelection selection)
      throws SQLException {
    PostgresDatabase.begin(connection, "ISOLATION LEVEL REPEATABLE READ", List.of());

    List<Relation> relations =
        Sql.list(connection, RELATIONS, CatalogRows.as(Relation.class)).stream()
            .filter(relation -> !relation.isView() || selection.takesView(relation.id()))
            .toList();
    Map<Long, Relation> all = new LinkedHashMap<>();
    relations.forEach(relation -> all.put(relation.oid(), relation));
    List<PostgresCatalogTable> chosen =
        entries(
            connection,
            relations.stream().filter(relation -> isChosen(relation, all, selection)).toList(),
            relations);
    List<Long> userTypes =
        chosen.stream()
            .flatMap(table -> table.columns().stream().map(Attribute::type))
            .filter(type -> type >= PostgresTypeResolver.FIRST_USER_OID)
            .distinct()
            .toList();
    List<Long> oids = chosen.stream().map(table -> table.relation().oid()).toList();
    List<Long> partitioned =
        chosen.stream()
            .flatMap(table -> Stream.concat(Stream.of(table), table.partitions().stream()))
            .map(PostgresCatalogTable::relation)
            .filter(Relation::isPartitioned)
            .map(Relation::oid)
            .toList();
    return new PostgresCatalogState(
        all,
        chosen,
        grouped(connection, TYPE_PARTS, userTypes, PostgresFingerprint.Part.class),
        grouped(connection, CHILDREN, oids, TableId.class),
        grouped(
            connection, PostgresPartitions.CHILDREN, partitioned, PostgresPartitions.Child.class));
  }

  /** A partition goes with its parent, whether that is captured or excluded. */
  private static boolean isChosen(
      Relation table, Map<Long, Relation> all, TableSelection selection) {
    for (Relation up = all.get(table.parent()); up != null; up = all.get(up.parent())) {
      if (selection.mentions(up.id())) {
        return false;
      }
    }
    return selection.chooses(table.id());
  }

  List<TableId> ids() {
    return all.values().stream().map(Relation::id).toList();
  }

  /** Describes the chosen relations, whose partitions are among {@code all}. */
  private static List<PostgresCatalogTable> entries(
      Connection connection, List<Relation> chosen, List<Relation> all) throws SQLException {
    Map<Long, List<Relation>> children = all.stream().collect(groupingBy(Relation::parent));
    List<Long> oids =
        chosen.stream()
            .flatMap(table -> Stream.concat(Stream.of(table), below(table, children)))
            .map(Relation::oid)
            .toList();
    Map<Long, List<Attribute>> attributes = attributes(connection, oids);
    Map<Long, List<Index>> indexes = grouped(connection, INDEXES, oids, Index.class);
    BiFunction<Relation, List<PostgresCatalogTable>, PostgresCatalogTable> entry =
        (relation, partitions) ->
            new PostgresCatalogTable(
                relation,
                attributes.getOrDefault(relation.oid(), List.of()),
                indexes.getOrDefault(relation.oid(), List.of()),
                partitions);
    List<PostgresCatalogTable> entries = new ArrayList<>();
    for (Relation table : chosen) {
      List<PostgresCatalogTable> partitions =
          below(table, children).map(part -> entry.apply(part, List.of())).toList();
      entries.add(entry.apply(table, partitions));
    }
    return entries;
  }

  private static Stream<Relation> below(Relation table, Map<Long, List<Relation>> children) {
    return children.getOrDefault(table.oid(), List.of()).stream()
        .flatMap(child -> Stream.concat(Stream.of(child), below(child, children)));
  }

  static Map<Long, List<Attribute>> attributes(Connection connection, List<Long> tables)
      throws SQLException {
    return grouped(connection, ATTRIBUTES, tables, Attribute.class);
  }

  private static <R extends Record> Map<Long, List<R>> grouped(
      Connection connection, String sql, List<Long> oids, Class<R> type) throws SQLException {
    if (oids.isEmpty()) {
      return Map.of();
    }
    long[] array = oids.stream().mapToLong(Long::longValue).toArray();
    return Sql.grouped(connection, sql, row -> row.getLong(1), CatalogRows.afterKey(type), array);
  }
}
