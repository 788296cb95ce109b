package io.rowtide.sink.store.jdbc.engine.mysql;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.store.jdbc.dialect.IndexDialect;
import io.rowtide.sink.store.jdbc.dialect.SqlStatements;
import io.rowtide.sink.type.SqlType;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** InnoDB builds an index while its table takes writes. A long string is indexed by its start. */
final class MySqlIndexes extends IndexDialect {
  private static final long INDEX_BYTES = 3072;

  /** The most that a value takes which is no string: a decimal of 65 digits. */
  private static final long FIXED_BYTES = 32;

  private static final long PREFIX_LENGTH = 255;
  private static final Pattern NONE =
      Pattern.compile("json|vector|geom.*|(multi)?(point|linestring|polygon)");

  MySqlIndexes(Connection connection, SqlStatements sql) {
    super(connection, sql, Hindrance.SOME_RETYPES);
  }

  @Override
  public List<Existing> list(TableId table) throws SQLException {
    try {
      return listByColumn(
          "SHOW INDEX FROM " + sql.quote(table),
          row ->
              new Existing(
                  row.getString("Key_name"),
                  List.of(Objects.toString(row.getString("Column_name"), "")),
                  row.getString("Index_type").equals("BTREE") ? State.ORDINARY : State.SPECIAL));
    } catch (SQLException failure) {
      if (MySqlDialect.MISSING.contains(failure.getErrorCode())) {
        return List.of();
      }
      throw failure;
    }
  }

  @Override
  public boolean takes(List<String> types) {
    return types.stream()
        .noneMatch(type -> NONE.matcher(MySqlTypeLimits.parse(type).base()).matches());
  }

  /** CREATE INDEX would need a privilege of its own. */
  @Override
  public String create(TableId table, String name, Map<String, String> columns) {
    long strings =
        columns.values().stream()
            .map(MySqlTypeLimits::parse)
            .filter(MySqlIndexes::isString)
            .count();
    long share = (INDEX_BYTES - FIXED_BYTES * (columns.size() - strings)) / Math.max(1, strings);
    StringJoiner parts = new StringJoiner(", ");
    columns.forEach(
        (column, type) ->
            parts.add(sql.quote(column) + prefix(MySqlTypeLimits.parse(type), share)));
    return "ALTER TABLE %s ADD INDEX %s (%s)".formatted(sql.quote(table), sql.quote(name), parts);
  }

  @Override
  public String drop(TableId table, String name) {
    return "ALTER TABLE %s DROP INDEX %s".formatted(sql.quote(table), sql.quote(name));
  }

  /** A build begins and ends with a lock, behind which the table's readers and writers queue. */
  @Override
  public void prepare(Duration lockWait) throws SQLException {
    Sql.execute(
        connection,
        "SET lock_wait_timeout = %s /*M! , max_statement_time = 0 */"
            .formatted(lockWait.toSeconds()));
  }

  private static String prefix(SqlType type, long bytes) {
    long capacity = MySqlTypeLimits.capacity(type);
    if (!isString(type) || (!MySqlTypeLimits.isLarge(type) && capacity <= bytes)) {
      return "";
    }
    return "(" + Math.min(PREFIX_LENGTH, Math.min(bytes, capacity) / (type.isText() ? 4 : 1)) + ")";
  }

  private static boolean isString(SqlType type) {
    return type.isText() || type.isBinary();
  }
}
