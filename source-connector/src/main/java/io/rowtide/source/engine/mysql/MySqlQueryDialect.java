package io.rowtide.source.engine.mysql;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.jdbc.mysql.MySqlDatabase;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.client.SourceEngine;
import io.rowtide.source.catalog.CaptureKind;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.catalog.TableRefusal;
import io.rowtide.source.engine.CustomQuery;
import io.rowtide.source.engine.JdbcQuerySource;
import io.rowtide.source.engine.QueryDialect;
import io.rowtide.source.engine.SourceSessions;
import io.rowtide.source.engine.TableSql;
import io.rowtide.source.engine.mysql.types.MySqlDeclaredType;
import io.rowtide.source.method.query.QuerySettings;
import io.rowtide.source.method.query.QuerySource;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Query capture from MySQL and MariaDB. It needs only SELECT, and does better with PROCESS. */
public final class MySqlQueryDialect implements QueryDialect<MySqlColumn> {
  /** A transaction's own id changes at its first write. */
  private static final String OPEN_TRANSACTIONS =
      "SELECT CONCAT(trx_mysql_thread_id, ' ', trx_started) FROM information_schema.INNODB_TRX WHERE trx_is_read_only = 0";

  private static final int LONGEST_VARCHAR = 16_383;

  private final MySqlDatabase database;
  private final Connection control;
  private final String engine;
  private final MySqlCatalogReader catalog;

  public static SourceEngine<QuerySource> engine(Settings settings) {
    return JdbcQuerySource.engine(
        new MySqlSourceDialect(settings, CaptureKind.QUERY), MySqlQueryDialect::new);
  }

  private MySqlQueryDialect(MySqlSourceDialect source, SourceSessions sessions)
      throws SQLException {
    database = source.database();
    control = sessions.connection();
    engine = sessions.control().origin().engine();
    catalog = new MySqlCatalogReader(sessions, QuerySettings.selection(source.settings()));
  }

  @Override
  public List<Table> tables(Problems problems, boolean validating) throws SQLException {
    return catalog.check(problems, validating).stream()
        .map(
            table ->
                new Table(
                    MySqlTableSql.of(database, table, MySqlTableSql.READ_ONLY),
                    table.allColumns(),
                    catalog.entry(table.shape().table()),
                    Map.of()))
        .toList();
  }

  @Override
  public List<MySqlColumn> columns(CustomQuery query) throws SQLException {
    MySqlTableSql.READ_ONLY.begin(control);
    return query.columns(control, MySqlQueryDialect::column);
  }

  @Override
  public Optional<Table> describe(
      CustomQuery query, List<MySqlColumn> columns, ColumnChoice choice, Problems problems) {
    for (MySqlColumn column : choice.keptOf(columns)) {
      if (column.type().eventType(engine).isEmpty()) {
        TableRefusal.manual(
                "its column %s has the type %s, which Rowtide cannot read."
                    .formatted(column.name(), column.definition()),
                "cast it in the query")
            .addTo(problems, Settings.overrideKey(QuerySettings.QUERY, query.id()), query.id());
        return Optional.empty();
      }
    }
    MySqlTable table = MySqlTable.of(query.id(), engine, columns, choice, List.of());
    TableSql sql =
        new MySqlTableSql(
            database,
            table,
            from(query, columns),
            MySqlTableSql.READ_ONLY,
            reader -> columns.equals(query.columns(reader, MySqlQueryDialect::column)));
    return Optional.of(new Table(sql, table.allColumns(), null, Map.of()));
  }

  /**
   * A driver calls an enum a CHAR. It sorts by number but compares as text, unless it is made text.
   */
  private String from(CustomQuery query, List<MySqlColumn> columns) {
    return columns.stream()
        .map(
            column ->
                (column.definition().matches("char|enum|set") ? "CONCAT(%1$s) AS %1$s" : "%1$s")
                    .formatted(database.quote(column.name())))
        .collect(joining(", ", "(SELECT ", " FROM " + query.from() + " q)"));
  }

  private static MySqlColumn column(ResultSet result, int column) throws SQLException {
    ResultSetMetaData about = result.getMetaData();
    String name = about.getColumnTypeName(column).toLowerCase(Locale.ROOT);
    MySqlDeclaredType type = declared(name, about.getPrecision(column), about.getScale(column));
    return new MySqlColumn(about.getColumnLabel(column), type, name, "", true, true, true);
  }

  /** Where a driver's word for a size cannot be trusted, the widest type stands in. */
  private static MySqlDeclaredType declared(String type, int size, int scale) {
    String name = type.split(" ", 2)[0];
    boolean fits = size > 0 && size <= LONGEST_VARCHAR;
    return switch (name) {
      case "char", "varchar", "enum", "set" ->
          fits ? MySqlDeclaredType.of("varchar", size) : MySqlDeclaredType.of("longtext", 0);
      case "binary", "varbinary" ->
          fits ? MySqlDeclaredType.of("varbinary", size) : MySqlDeclaredType.of("longblob", 0);
      case "tinytext", "text", "mediumtext", "null" -> MySqlDeclaredType.of("longtext", 0);
      case "tinyblob", "blob", "mediumblob" -> MySqlDeclaredType.of("longblob", 0);
      case "time", "datetime", "timestamp" -> MySqlDeclaredType.of(name, 6);
      case "decimal" ->
          new MySqlDeclaredType(name, Math.min(65, Math.max(size, scale)), scale, false);
      case "boolean" -> MySqlDeclaredType.of("tinyint", 1);
      // The result's width says little of an expression's range.
      case "int", "integer" -> MySqlDeclaredType.of("bigint", 0);
      default -> new MySqlDeclaredType(name, size, 0, type.endsWith(" unsigned"));
    };
  }

  @Override
  public String openTransactionsQuery() {
    return OPEN_TRANSACTIONS;
  }

  @Override
  public Optional<String> remedyIfDenied(SQLException failure) {
    return MySqlCatalogReader.lacksPrivilege(failure)
        ? Optional.of("run: GRANT PROCESS ON *.* TO %s;".formatted(catalog.account()))
        : Optional.empty();
  }
}
