package io.rowtide.source.engine.postgres;

import io.rowtide.core.jdbc.Sql;
import io.rowtide.source.engine.postgres.PostgresCatalogTable.Relation;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;

/**
 * A publication as the catalog has it.
 *
 * @param stamp changes whenever its options do
 * @param complete whether it publishes every operation, under the name of a partition's root
 * @param tables for each table that it lists, that listing
 * @param schemas for each schema that it lists, the listing's OID
 */
record PostgresPublication(
    long oid,
    String stamp,
    String comment,
    boolean allTables,
    boolean complete,
    boolean generatedColumns,
    Map<Long, Listing> tables,
    Map<Long, Long> schemas) {

  /** A listing is narrowed by a row filter or a column list. */
  record Listing(long oid, boolean narrowed) {}

  // to_jsonb reads the columns that only later versions have.
  private static final String PUBLICATION =
      """
      SELECT p.oid, p.xmin::text, coalesce(obj_description(p.oid, 'pg_publication'), ''), puballtables,
             pubinsert AND pubupdate AND pubdelete AND pubtruncate AND pubviaroot,
             to_jsonb(p) ->> 'pubgencols' = 's'
      FROM pg_publication p WHERE pubname = ?""";
  private static final String TABLES =
      """
      SELECT prrelid, r.oid, coalesce(to_jsonb(r) ->> 'prqual', to_jsonb(r) ->> 'prattrs') IS NOT NULL
      FROM pg_publication_rel r WHERE prpubid = ?::oid""";
  private static final String SCHEMAS =
      "SELECT pnnspid, oid FROM pg_publication_namespace WHERE pnpubid = ?::oid";

  static Optional<PostgresPublication> read(Connection connection, String name)
      throws SQLException {
    boolean hasSchemas = connection.getMetaData().getDatabaseMajorVersion() >= 15;
    return Sql.first(
        connection,
        PUBLICATION,
        row -> {
          long oid = row.getLong(1);
          return new PostgresPublication(
              oid,
              row.getString(2),
              row.getString(3),
              row.getBoolean(4),
              row.getBoolean(5),
              row.getBoolean(6),
              Sql.map(
                  connection,
                  TABLES,
                  r -> r.getLong(1),
                  r -> new Listing(r.getLong(2), r.getBoolean(3)),
                  oid),
              hasSchemas
                  ? Sql.map(connection, SCHEMAS, r -> r.getLong(1), r -> r.getLong(2), oid)
                  : Map.of());
        },
        name);
  }

  /** The OID of what puts the table in this publication, which is new each time it is added. */
  Optional<Long> membership(Relation table) {
    if (allTables) {
      return Optional.of(oid);
    }
    return Optional.ofNullable(schemas.get(table.schemaOid()))
        .or(() -> Optional.ofNullable(tables.get(table.oid())).map(Listing::oid));
  }

  boolean narrows(Relation table) {
    Listing listing = tables.get(table.oid());
    return listing != null && listing.narrowed();
  }
}
