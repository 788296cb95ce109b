package io.rowtide.sink.store.jdbc.engine.postgres;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.store.Rows;
import io.rowtide.sink.store.jdbc.dialect.BulkLoader;
import io.rowtide.sink.store.jdbc.dialect.LoadField;
import io.rowtide.sink.store.jdbc.dialect.SqlFragment;
import io.rowtide.sink.store.jdbc.dialect.SqlStatements;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** Loads by COPY. A few rows go as arrays in the statement itself, which takes no round trip. */
final class PostgresLoader implements BulkLoader {
  private static final int FEWEST_TO_COPY = 200;
  private static final int CHUNK_BYTES = 64 << 10;

  /**
   * A mirror that was analysed while nearly empty is thought so however it has grown, and would be
   * scanned once for each staged row. If it is that small, a hash join is as good.
   */
  private static final String GUARD_PLAN =
      "SELECT set_config('enable_nestloop', (reltuples NOT BETWEEN 0 AND ?)::text, true) FROM pg_class WHERE oid = "
          + PostgresSyntax.OID;

  /** Those whose arrays the planner reads from text, and then probes the index with in one pass. */
  private static final Set<String> LISTED_TYPES =
      Set.of("smallint", "integer", "bigint", "uuid", "text", "character varying");

  private final Connection connection;
  private final PostgresStagingTables staging;
  private final TableId mirror;
  private final PostgresTextRows text;
  private final Optional<PostgresBinaryRows> binary;
  private final String appendTo;
  private final String definitions;
  private final String fromArrays;
  private final Optional<String> inArray;

  PostgresLoader(
      Connection connection,
      SqlStatements sql,
      PostgresStagingTables staging,
      TableId mirror,
      List<LoadField> fields,
      String nulReplacement) {
    this.connection = connection;
    this.staging = staging;
    this.mirror = mirror;
    text = new PostgresTextRows(fields, nulReplacement);
    binary = PostgresBinaryRows.of(fields);
    String names = sql.quote(fields.stream().map(LoadField::name).toList());
    StringJoiner columns = new StringJoiner(", ");
    StringJoiner casts = new StringJoiner(", ");
    StringJoiner arrays = new StringJoiner(", ");
    for (LoadField field : fields) {
      String name = sql.quote(field.name());
      columns.add(name + " " + field.stagedAs());
      casts.add(name + "::" + field.stagedAs() + " AS " + name);
      arrays.add("unnest(?::text[])");
    }
    appendTo = "%s (%s)".formatted(sql.quote(mirror), names);
    definitions = columns.toString();
    fromArrays = "(SELECT %s FROM ROWS FROM (%s) AS u (%s))".formatted(casts, arrays, names);
    String type = fields.get(0).stagedAs();
    inArray =
        fields.size() == 1 && LISTED_TYPES.contains(type)
            ? Optional.of("%s = ANY (?::text[]::%s[])".formatted(names, type))
            : Optional.empty();
  }

  @Override
  public void append(Rows rows) throws SQLException {
    copy(appendTo, rows);
  }

  @Override
  public SqlFragment stage(Rows rows) throws SQLException {
    if (rows.size() < FEWEST_TO_COPY) {
      return new SqlFragment(fromArrays, text.columns(rows));
    }
    String table = staging.empty(definitions);
    copy(table, rows);
    Sql.list(connection, GUARD_PLAN, row -> true, rows.size(), mirror.schema(), mirror.name());
    return new SqlFragment(table, List.of());
  }

  @Override
  public Optional<SqlFragment> among(Rows rows) {
    return inArray.map(condition -> new SqlFragment(condition, text.columns(rows)));
  }

  private void copy(String table, Rows rows) throws SQLException {
    int copied = binary.isPresent() ? copyBinary(table, rows, binary.get()) : 0;
    if (copied < rows.size()) {
      copyText(table, rows, copied);
    }
  }

  /** Returns how many rows came before the first that has to go as text. */
  private int copyBinary(String table, Rows rows, PostgresBinaryRows format) throws SQLException {
    CopyIn copy = begin(table + " FROM STDIN (FORMAT binary)");
    PostgresCopyBuffer out = new PostgresCopyBuffer(CHUNK_BYTES * 2);
    PostgresBinaryRows.header(out);
    int copied = 0;
    try {
      for (; copied < rows.size() && format.row(rows, copied, out); copied++) {
        sendIfFull(out, copy);
      }
    } catch (RuntimeException failure) {
      throw cancel(copy, failure);
    }
    PostgresBinaryRows.trailer(out);
    send(out, copy);
    copy.endCopy();
    return copied;
  }

  private void copyText(String table, Rows rows, int first) throws SQLException {
    CopyIn copy = begin(table + " FROM STDIN");
    PostgresCopyBuffer out = new PostgresCopyBuffer(CHUNK_BYTES * 2);
    try {
      for (int row = first; row < rows.size(); row++) {
        text.line(rows, row, out);
        sendIfFull(out, copy);
      }
    } catch (RuntimeException failure) {
      throw cancel(copy, failure);
    }
    send(out, copy);
    copy.endCopy();
  }

  private CopyIn begin(String statement) throws SQLException {
    return connection.unwrap(PGConnection.class).getCopyAPI().copyIn("COPY " + statement);
  }

  /** The connection takes no other command until the COPY has ended. */
  private static RuntimeException cancel(CopyIn copy, RuntimeException failure)
      throws SQLException {
    copy.cancelCopy();
    return failure;
  }

  private static void sendIfFull(PostgresCopyBuffer out, CopyIn copy) throws SQLException {
    if (out.size() >= CHUNK_BYTES) {
      send(out, copy);
    }
  }

  private static void send(PostgresCopyBuffer out, CopyIn copy) throws SQLException {
    copy.writeToCopy(out.bytes(), 0, out.size());
    out.clear();
  }
}
