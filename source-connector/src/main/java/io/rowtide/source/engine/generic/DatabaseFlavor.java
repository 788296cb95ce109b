package io.rowtide.source.engine.generic;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.generic.ExplainedException;
import io.rowtide.core.jdbc.generic.GenericDatabase;
import io.rowtide.core.type.CellText;
import io.rowtide.core.type.Kind;
import io.rowtide.source.read.CursorBounds;
import io.rowtide.source.read.CursorType;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the generic engine knows of a database: JDBC and standard SQL, unless a subclass knows more.
 */
class DatabaseFlavor {
  private static final long SECOND = 1_000_000;

  final GenericDatabase database;
  private @Nullable DriverAbilities abilities;

  DatabaseFlavor(GenericDatabase database) {
    this.database = database;
  }

  static DatabaseFlavor of(GenericDatabase database) {
    return switch (database.subprotocol()) {
      case "sqlite" -> new SqliteFlavor(database);
      case "duckdb" -> new DuckDbFlavor(database);
      default -> new DatabaseFlavor(database);
    };
  }

  /** Sets a new connection up to read only what is committed, and to write nothing. */
  void prepare(Connection connection) throws SQLException {
    DatabaseMetaData about = connection.getMetaData();
    try {
      connection.setReadOnly(true);
    } catch (SQLException refused) {
      // Drivers refuse this hint in many ways. Each transaction is still rolled back.
      if (database.isTransient(refused)) {
        throw refused;
      }
    }
    if (!about.supportsTransactions()) {
      return;
    }
    // A stricter level would hold locks, on a database that has no snapshots.
    if (about.supportsTransactionIsolationLevel(Connection.TRANSACTION_READ_COMMITTED)) {
      connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
    }
    if (connection.getTransactionIsolation() == Connection.TRANSACTION_READ_UNCOMMITTED) {
      throw new ExplainedException(
          "the connection reads rows that are not committed, and its driver cannot change that. Choose another isolation level in the URL");
    }
    connection.setAutoCommit(false);
  }

  List<Relation> relations(Connection connection) throws SQLException {
    return StandardCatalog.relations(database, connection);
  }

  List<GenericColumn> columns(Connection connection, Relation relation) throws SQLException {
    try (PreparedStatement statement =
            connection.prepareStatement(
                "SELECT * FROM %s t WHERE 1 = 0".formatted(relation.from()));
        ResultSet result = statement.executeQuery()) {
      ResultSetMetaData about = result.getMetaData();
      List<GenericColumn> columns = new ArrayList<>();
      for (int column = 1; column <= about.getColumnCount(); column++) {
        columns.add(GenericColumn.of(about, column));
      }
      return columns;
    }
  }

  RelationKeys keys(Connection connection, TableId table, List<GenericColumn> columns)
      throws SQLException {
    return StandardCatalog.keys(connection, table, columns);
  }

  /** Whether an index on a cursor makes a poll cheaper. */
  boolean wantsIndexes() {
    return true;
  }

  /** Tries out what the standards leave open, once, on something that can be read. */
  void learn(Connection connection, Relation readable) throws SQLException {
    if (abilities == null) {
      abilities = DriverAbilities.of(database, connection, readable);
    }
  }

  private DriverAbilities abilities() {
    return Objects.requireNonNull(abilities, "nothing has been described");
  }

  /** Empty if the column cannot be read exactly. */
  Optional<ExactReader> reader(GenericColumn column) {
    return StandardTypes.reader(column, abilities().times());
  }

  /** The type to cast a column to, if it cannot be read as it is. */
  String castFor(GenericColumn column, boolean holdsBytes) {
    // H2 cuts text to the length of a cast, and is alone in taking none.
    boolean sized = !database.subprotocol().equals("h2");
    return (holdsBytes ? "VARBINARY" : "VARCHAR") + (sized ? "(4000)" : "");
  }

  /** The clause for so many rows, with {@code %s} for the number; empty if there is none. */
  String limitClause() {
    return abilities().limit();
  }

  /**
   * Whether a read in the order of such a column can go on from a value. Text may be sorted by one
   * rule and compared by another, which would pass rows over with no sign. Numbers cannot.
   */
  boolean canResumeAt(Kind kind, boolean mayBeNull) {
    return !mayBeNull && CheckedRows.NUMBERS.contains(kind);
  }

  /** What to sort a column by, so that equal cells come together. */
  String sortKey(String column, Kind kind) {
    return column;
  }

  /** The condition that some columns come after these values, which it adds as parameters. */
  String after(List<String> columns, List<Object> position, List<Object> values) {
    values.add(position.get(0));
    if (columns.size() == 1) {
      return columns.get(0) + " > ?";
    }
    values.add(position.get(0));
    return "%1$s >= ? AND (%1$s > ? OR %2$s)"
        .formatted(
            columns.get(0),
            after(
                columns.subList(1, columns.size()), position.subList(1, position.size()), values));
  }

  /** Whether {@link #within} lets no other row through. */
  boolean boundsExactly(CursorType type) {
    return type == CursorType.NUMBER || type == CursorType.DATE;
  }

  /**
   * A condition that every row in the bounds meets. A database may round a fraction of a second.
   */
  String within(String column, CursorBounds bounds, List<Object> values) {
    CursorBounds wide =
        boundsExactly(bounds.cursorType())
            ? bounds
            : bounds.between(
                Math.floorDiv(Math.max(bounds.from(), Long.MIN_VALUE + SECOND), SECOND) * SECOND,
                bounds.to() > Long.MAX_VALUE - SECOND
                    ? Long.MAX_VALUE
                    : (Math.floorDiv(bounds.to(), SECOND) + 1) * SECOND);
    return wide.condition(
        column,
        (same, ticks) ->
            switch (bounds.cursorType()) {
              case NUMBER -> Long.toString(ticks);
              case DATE ->
                  abilities()
                      .timestamp()
                      .replace("TIMESTAMP", "DATE")
                      .formatted(CellText.sqlDate(ticks));
              case TIMESTAMP -> abilities().timestamp().formatted(CellText.sqlTimestamp(ticks));
              case INSTANT -> {
                values.add(CursorType.instant(ticks).atOffset(ZoneOffset.UTC));
                yield "?";
              }
            });
  }

  /** A further condition that the row with the highest cursor meets, if that spares a sort. */
  Optional<String> nearHighest(String column, Kind kind, String fromWhere) {
    return Optional.empty();
  }

  /** The query to run for all of a result, which may be of a copy that this makes first. */
  RowQuery whole(Connection connection, RowQuery query) throws SQLException {
    return query;
  }
}
