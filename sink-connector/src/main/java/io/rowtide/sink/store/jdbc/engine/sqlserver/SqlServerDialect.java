package io.rowtide.sink.store.jdbc.engine.sqlserver;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.sqlserver.SqlServerDatabase;
import io.rowtide.sink.store.NamingRules;
import io.rowtide.sink.store.TypeRules;
import io.rowtide.sink.store.jdbc.dialect.Catalog;
import io.rowtide.sink.store.jdbc.dialect.Dialect;
import io.rowtide.sink.store.jdbc.dialect.Requirements;
import io.rowtide.sink.store.jdbc.dialect.Statements;
import io.rowtide.sink.store.jdbc.stage.Field;
import io.rowtide.sink.store.jdbc.stage.Loader;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One database of a SQL Server. */
record SqlServerDialect(
    Connection connection, BulkCopy copy, ServerTraits server, Statements statements)
    implements Dialect {
  private static final int LONGEST_NAME = 128;
  private static final Set<Integer> DUPLICATE_KEY = Set.of(2601, 2627, 8672);
  private static final int KEY_TOO_LONG = 1946;

  /** One number for checks and for foreign keys, which fail for the order of tables. */
  private static final int CONSTRAINT = 547;

  /** NOT NULL; a rule; a row too large; a value out of range, too long or malformed. */
  private static final Set<Integer> BAD_VALUE =
      Set.of(515, 233, 513, 511, 220, 232, 237, 241, 242, 245, 296, 2628, 6522, 8115, 8152, 8169);

  private static final int FIRST_OF_XML = 9400;
  private static final int LAST_OF_XML = 9467;

  /** Its id; zero if none is open, and -1 if a commit would only end a nested one. */
  private static final String TRANSACTION =
      "SELECT CASE @@TRANCOUNT WHEN 0 THEN 0 WHEN 1 THEN CURRENT_TRANSACTION_ID() ELSE -1 END";

  @Override
  public NamingRules names() {
    return new NamingRules(
        LONGEST_NAME,
        server.caseless()
            ? Set.of(NamingRules.Rule.CASELESS_COLUMNS, NamingRules.Rule.CASELESS_TABLES)
            : Set.of(),
        Set.of());
  }

  @Override
  public TypeRules types() {
    return new SqlServerTypes();
  }

  @Override
  public Catalog catalog() {
    return new SqlServerCatalog(connection, statements);
  }

  @Override
  public Requirements requirements() {
    return new SqlServerRequirements(connection, statements, catalog(), server);
  }

  @Override
  public Loader loader(Statements sql, TableId mirror, List<Field> fields, String nulReplacement) {
    return new SqlServerLoader(connection, copy, sql, mirror, fields);
  }

  @Override
  public boolean isFaultOfRows(SQLException failure) {
    int code = failure.getErrorCode();
    return DUPLICATE_KEY.contains(code)
        || BAD_VALUE.contains(code)
        || code == KEY_TOO_LONG
        || (code >= FIRST_OF_XML && code <= LAST_OF_XML)
        || (code == CONSTRAINT
            && String.valueOf(failure.getMessage())
                .contains("conflicted with the CHECK constraint"));
  }

  @Override
  public Optional<String> remedy(SQLException failure) {
    if (failure.getErrorCode() == KEY_TOO_LONG) {
      return Optional.of(
          "A key has 900 bytes, or 1,700 if you make it NONCLUSTERED. Text takes half as many if column.types maps it to bytes.");
    }
    return DUPLICATE_KEY.contains(failure.getErrorCode())
            && String.valueOf(failure.getMessage()).startsWith("Violation of PRIMARY KEY")
        ? Optional.of(
            "SQL Server takes keys for one that differ only in trailing spaces, or in trailing zero bytes. With column.types, map such text to bytes, or such bytes to text.")
        : Optional.empty();
  }

  /**
   * In a scope of its own, so that its SET options end with it. T-SQL needs no semicolons, so only
   * the transaction's id shows whether it has committed, or has failed and hidden the error.
   */
  @Override
  public void runHook(Connection session, String statement) throws SQLException {
    long before = transaction();
    SqlServerDatabase.execute(session, "EXEC sys.sp_executesql " + statements.literal(statement));
    long after = transaction();
    if (after < 0) {
      throw new SQLException("it began a transaction, and left that open");
    } else if (before != 0 && after != before) {
      throw new SQLException("it ended the transaction, or an error in it did");
    }
  }

  private long transaction() throws SQLException {
    return Sql.one(connection, TRANSACTION, row -> row.getLong(1));
  }
}
