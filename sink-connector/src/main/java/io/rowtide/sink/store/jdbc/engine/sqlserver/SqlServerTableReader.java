package io.rowtide.sink.store.jdbc.engine.sqlserver;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.settings.TargetName;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.TargetTable.Trait;
import io.rowtide.sink.store.jdbc.dialect.SqlStatements;
import io.rowtide.sink.store.jdbc.dialect.TargetCatalog;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads a table's columns and keys from the catalog views, each by the table's id. */
final class SqlServerTableReader {
  /** ALTER TABLE moves the date, and so does making an index. It has only 300ths of a second. */
  private static final String FINGERPRINT =
      """
      SELECT CONCAT(RTRIM(o.type) COLLATE DATABASE_DEFAULT, ' ', o.object_id, ' ', CONVERT(varchar(30), o.modify_date, 126), ' ',
        (SELECT CHECKSUM_AGG(BINARY_CHECKSUM(c.column_id, c.name, c.user_type_id, c.max_length, c.[precision], c.scale))
          FROM sys.columns AS c WHERE c.object_id = o.object_id)) AS fingerprint
      FROM sys.objects AS o WHERE o.object_id = OBJECT_ID(?)""";

  /** An alias is read as the type that it stands for. All types of the CLR share the number 240. */
  private static final String COLUMNS =
      """
      SELECT name, TYPE_NAME(CASE system_type_id WHEN 240 THEN user_type_id ELSE system_type_id END) AS base,
        max_length, [precision], scale, collation_name, is_nullable, is_identity, is_computed,
        generated_always_type, default_object_id
      FROM sys.columns WHERE object_id = OBJECT_ID(?) ORDER BY column_id""";

  private static final String KEYS =
      """
      SELECT i.name AS index_name, i.is_primary_key, i.ignore_dup_key, i.has_filter, c.name
      FROM sys.indexes AS i
        JOIN sys.index_columns AS k ON k.object_id = i.object_id AND k.index_id = i.index_id
        JOIN sys.columns AS c ON c.object_id = k.object_id AND c.column_id = k.column_id
      WHERE i.object_id = OBJECT_ID(?) AND i.is_unique = 1 AND i.is_disabled = 0 AND k.key_ordinal > 0
      ORDER BY i.index_id""";

  private record Index(String name, boolean primary, boolean dropsRows, boolean filtered) {}

  private final Connection connection;
  private final SqlStatements sql;

  SqlServerTableReader(Connection connection, SqlStatements sql) {
    this.connection = connection;
    this.sql = sql;
  }

  String fingerprint(TableId table) throws SQLException {
    return String.join(
        "", Sql.list(connection, FINGERPRINT, row -> row.getString(1), sql.quote(table)));
  }

  Optional<TargetTable> inspect(TableId table, TargetCatalog catalog) throws SQLException {
    if (table.name().startsWith("#")) {
      throw new TableBlockedException(
          FaultKind.UNUSABLE_MIRROR,
          null,
          "%s would be a temporary table, since its name begins with #.".formatted(table),
          Remedy.of(TargetName.another()));
    }
    String fingerprint = fingerprint(table);
    if (fingerprint.isEmpty()) {
      return Optional.empty();
    } else if (!fingerprint.startsWith("U ")) {
      throw TargetCatalog.notATable(table);
    }
    Map<String, TargetTable.Column> columns =
        catalog.columns(COLUMNS, "name", SqlServerTableReader::column, sql.quote(table));
    return Optional.of(new TargetTable(table, columns, keys(table)));
  }

  private static TargetTable.Column column(ResultSet row) throws SQLException {
    String type = type(row);
    Set<Trait> traits = EnumSet.noneOf(Trait.class);
    if (row.getBoolean("is_identity")) {
      traits.add(Trait.COUNTER);
    }
    // The catalog knows rowversion by its old name.
    if (row.getBoolean("is_computed")
        || row.getInt("generated_always_type") != 0
        || type.equals("timestamp")) {
      traits.add(Trait.COMPUTED);
    }
    boolean fillsItself = !traits.isEmpty() || row.getInt("default_object_id") != 0;
    if (!row.getBoolean("is_nullable")) {
      traits.add(Trait.NOT_NULL);
    }
    return new TargetTable.Column(
        type, type, traits.contains(Trait.NOT_NULL) && !fillsItself, traits);
  }

  private static String type(ResultSet row) throws SQLException {
    String base = String.valueOf(row.getString("base"));
    int bytes = row.getInt("max_length");
    String size =
        switch (base) {
          case "nchar", "nvarchar" -> bytes < 0 ? "(max)" : "(" + bytes / 2 + ")";
          case "char", "varchar", "binary", "varbinary" -> bytes < 0 ? "(max)" : "(" + bytes + ")";
          case "decimal", "numeric" ->
              "(" + row.getInt("precision") + "," + row.getInt("scale") + ")";
          case "time", "datetime2", "datetimeoffset" -> "(" + row.getInt("scale") + ")";
          default -> "";
        };
    String collation = row.getString("collation_name");
    return base + size + (collation == null ? "" : " COLLATE " + collation);
  }

  /** A filtered index has no columns here: it may be in the way, but is of no use. */
  private List<TargetTable.Key> keys(TableId table) throws SQLException {
    Map<Index, List<String>> indexes =
        Sql.grouped(
            connection,
            KEYS,
            row ->
                new Index(
                    row.getString(1), row.getBoolean(2), row.getBoolean(3), row.getBoolean(4)),
            row -> row.getString(5),
            sql.quote(table));
    List<TargetTable.Key> keys = new ArrayList<>();
    indexes.forEach(
        (index, columns) -> {
          if (index.dropsRows()) {
            throw new TableBlockedException(
                FaultKind.UNUSABLE_MIRROR,
                null,
                "The index %s of %s has IGNORE_DUP_KEY, and would drop rows without a word."
                    .formatted(index.name(), table),
                Remedy.of(RemedyStep.manual("drop it, or make it anew without that option")));
          }
          keys.add(
              new TargetTable.Key(
                  index.name(),
                  index.filtered() ? Set.of() : Set.copyOf(columns),
                  index.primary()));
        });
    return keys;
  }
}
