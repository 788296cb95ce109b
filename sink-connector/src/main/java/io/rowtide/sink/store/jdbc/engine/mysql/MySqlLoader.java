package io.rowtide.sink.store.jdbc.engine.mysql;

import io.rowtide.core.change.TableId;
import io.rowtide.sink.fault.BadValueException;
import io.rowtide.sink.store.Rows;
import io.rowtide.sink.store.jdbc.dialect.JdbcBatchLoader;
import io.rowtide.sink.store.jdbc.dialect.LoadField;
import io.rowtide.sink.store.jdbc.dialect.SqlStatements;
import io.rowtide.sink.store.jdbc.dialect.StagedColumn;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Loads by INSERTs of many rows, or by MariaDB's batches, each within {@code max_allowed_packet}.
 */
final class MySqlLoader extends JdbcBatchLoader {
  /** A longer statement is no faster. */
  private static final long STATEMENT_BYTES = 1 << 20;

  /** The limit of a statement that the server prepares. */
  private static final int MOST_PARAMETERS = 65_535;

  /** With more values, both the driver and the server take longer for each. */
  private static final int STATEMENT_VALUES = 3000;

  /** Quotes, commas and the like. */
  private static final int BYTES_AROUND_A_VALUE = 16;

  private static final int BYTES_OF_A_NUMBER = 70;

  /** Text this short is taken to have the longest characters. */
  private static final int LONGEST_UNREAD = 40;

  /** Fewer rows are not worth a statement that the server prepares. */
  private static final int FEWEST_TO_BATCH = 100;

  private static final int TOO_MANY_PREPARED = 1461;

  private final boolean sendsBatches;
  private final long packetBytes;
  private final List<LoadField> documents;

  MySqlLoader(
      Connection connection,
      SqlStatements sql,
      MySqlServerTraits server,
      boolean sendsBatches,
      TableId mirror,
      List<LoadField> fields) {
    super(
        connection,
        sql,
        mirror,
        fields.stream()
            .map(field -> new StagedColumn(field, MySqlEncoders.of(field, server)))
            .toList());
    this.sendsBatches = sendsBatches;
    packetBytes = server.packetBytes();
    documents = fields.stream().filter(field -> field.stagedAs().equals("json")).toList();
  }

  @Override
  protected void insert(String head, Rows rows) throws SQLException {
    for (LoadField document : documents) {
      MySqlJsonNumbers.requireExact(connection, document, rows);
    }
    try (Inserts inserts = new Inserts(head)) {
      send(rows, packetBytes - bytes(head), inserts);
    }
  }

  private void send(Rows rows, long room, Inserts inserts) throws SQLException {
    int mostValues = sendsBatches ? MOST_PARAMETERS : STATEMENT_VALUES;
    List<@Nullable Object> values = new ArrayList<>();
    long bytes = 0;
    for (int row = 0; row < rows.size(); row++) {
      @Nullable Object[] encoded = StagedColumn.values(columns, rows, row);
      long rowBytes = 0;
      for (Object value : encoded) {
        rowBytes += bytes(value);
      }
      if (rowBytes > room) {
        throw new BadValueException(
            "it is larger than the target's max_allowed_packet. Raise that to at least %s."
                .formatted(rowBytes + packetBytes - room));
      }
      if (bytes + rowBytes > Math.min(room, STATEMENT_BYTES)
          || values.size() + encoded.length > mostValues) {
        inserts.send(values);
        bytes = 0;
      }
      Collections.addAll(values, encoded);
      bytes += rowBytes;
    }
    inserts.send(values);
  }

  /** Keeps a statement while the number of rows stays, since a driver parses each one anew. */
  private final class Inserts implements AutoCloseable {
    private final String head;
    private @Nullable PreparedStatement statement;
    private int preparedRows;

    Inserts(String head) {
      this.head = head;
    }

    /** Takes the values out of the list. */
    void send(List<@Nullable Object> values) throws SQLException {
      int rows = values.size() / columns.size();
      if (rows > 0 && !(sendsBatches && rows >= FEWEST_TO_BATCH && sendBatch(head, values))) {
        if (statement == null || rows != preparedRows) {
          close();
          statement = connection.prepareStatement(head + (tuple + ",").repeat(rows - 1) + tuple);
          preparedRows = rows;
        }
        MySqlParameters.bind(statement, values);
        statement.executeUpdate();
      }
      values.clear();
    }

    @Override
    public void close() throws SQLException {
      if (statement != null) {
        statement.close();
      }
    }
  }

  /** Returns false if the server may prepare no more statements. */
  private boolean sendBatch(String head, List<@Nullable Object> values) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(head + tuple)) {
      MySqlParameters.bindBatch(statement, values, columns.size());
      statement.executeBatch();
      return true;
    } catch (SQLException failure) {
      if (failure.getErrorCode() != TOO_MANY_PREPARED) {
        throw failure;
      }
      return false;
    }
  }

  /** At most, once a driver has escaped it or written it in hexadecimal. */
  private static long bytes(@Nullable Object value) {
    if (value instanceof String text && text.length() <= LONGEST_UNREAD) {
      return BYTES_AROUND_A_VALUE + 3L * text.length();
    } else if (value instanceof String text) {
      long bytes = BYTES_AROUND_A_VALUE;
      for (int i = 0; i < text.length(); i++) {
        char unit = text.charAt(i);
        bytes += unit > '~' ? 3 : unit < ' ' || unit == '\'' || unit == '"' || unit == '\\' ? 2 : 1;
      }
      return bytes;
    }
    return value instanceof byte[] binary
        ? BYTES_AROUND_A_VALUE + 2L * binary.length
        : BYTES_OF_A_NUMBER;
  }
}
