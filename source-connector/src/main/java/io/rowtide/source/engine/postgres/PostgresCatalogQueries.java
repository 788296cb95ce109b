package io.rowtide.source.engine.postgres;

import static java.util.stream.Collectors.groupingBy;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.source.engine.postgres.PostgresCatalogTable.Attribute;
import io.rowtide.source.engine.postgres.PostgresCatalogTable.Index;
import io.rowtide.source.engine.postgres.PostgresCatalogTable.Relation;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The queries on the system catalogs. None takes a lock on a user's table. */
final class PostgresCatalogQueries {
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

  private final Connection connection;

  PostgresCatalogQueries(Connection connection) {
    this.connection = connection;
  }

  List<Relation> relations() throws SQLException {
    return Sql.list(
        connection,
        RELATIONS,
        row ->
            new Relation(
                row.getLong(1),
                new TableId(row.getString(2), row.getString(3)),
                row.getLong(4),
                row.getString(5).charAt(0),
                row.getLong(6),
                row.getString(7),
                row.getBoolean(8),
                row.getString(9).charAt(0),
                row.getLong(10),
                row.getBoolean(11),
                row.getBoolean(12),
                row.getBoolean(13),
                row.getDouble(14)));
  }

  /** Describes the chosen relations, whose partitions are among {@code all}. */
  List<PostgresCatalogTable> entries(List<Relation> chosen, List<Relation> all)
      throws SQLException {
    Map<Long, List<Relation>> children = all.stream().collect(groupingBy(Relation::parent));
    List<Long> oids =
        chosen.stream()
            .flatMap(table -> Stream.concat(Stream.of(table), below(table, children)))
            .map(Relation::oid)
            .toList();
    Map<Long, List<Attribute>> attributes = attributes(oids);
    Map<Long, List<Index>> indexes =
        grouped(
            INDEXES,
            oids,
            row ->
                new Index(
                    row.getString(2),
                    row.getBoolean(3),
                    row.getBoolean(4),
                    row.getBoolean(5),
                    row.getBoolean(6),
                    List.of((String[]) row.getArray(7).getArray())));
    List<PostgresCatalogTable> entries = new ArrayList<>();
    for (Relation table : chosen) {
      List<PostgresCatalogTable> partitions =
          below(table, children).map(part -> entry(part, attributes, indexes, List.of())).toList();
      entries.add(entry(table, attributes, indexes, partitions));
    }
    return entries;
  }

  private static PostgresCatalogTable entry(
      Relation relation,
      Map<Long, List<Attribute>> attributes,
      Map<Long, List<Index>> indexes,
      List<PostgresCatalogTable> partitions) {
    return new PostgresCatalogTable(
        relation,
        attributes.getOrDefault(relation.oid(), List.of()),
        indexes.getOrDefault(relation.oid(), List.of()),
        partitions);
  }

  private static Stream<Relation> below(Relation table, Map<Long, List<Relation>> children) {
    return children.getOrDefault(table.oid(), List.of()).stream()
        .flatMap(child -> Stream.concat(Stream.of(child), below(child, children)));
  }

  Map<Long, List<Attribute>> attributes(Collection<Long> tables) throws SQLException {
    return grouped(
        ATTRIBUTES,
        tables,
        row ->
            new Attribute(
                row.getString(2),
                row.getLong(3),
                row.getInt(4),
                row.getBoolean(5),
                row.getString(6),
                row.getBoolean(7),
                row.getString(8),
                row.getBoolean(9),
                row.getBoolean(10)));
  }

  Map<Long, List<TableId>> children(Collection<Long> tables) throws SQLException {
    return grouped(CHILDREN, tables, row -> new TableId(row.getString(2), row.getString(3)));
  }

  /** For each type, the enum labels and composite fields inside it, on which its text depends. */
  Map<Long, List<PostgresFingerprint.Part>> typeParts(Collection<Long> types) throws SQLException {
    return grouped(
        TYPE_PARTS, types, row -> new PostgresFingerprint.Part(row.getLong(2), row.getString(3)));
  }

  private <T> Map<Long, List<T>> grouped(String sql, Collection<Long> oids, Sql.RowReader<T> reader)
      throws SQLException {
    if (oids.isEmpty()) {
      return Map.of();
    }
    long[] array = oids.stream().mapToLong(Long::longValue).toArray();
    return Sql.grouped(connection, sql, row -> row.getLong(1), reader, array);
  }
}
