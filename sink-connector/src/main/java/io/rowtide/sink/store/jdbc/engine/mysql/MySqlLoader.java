package io.rowtide.sink.store.jdbc.engine.mysql;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.fault.BadValue;
import io.rowtide.sink.store.jdbc.dialect.Statements;
import io.rowtide.sink.store.jdbc.stage.Field;
import io.rowtide.sink.store.jdbc.stage.Fragment;
import io.rowtide.sink.store.jdbc.stage.Loader;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Loads by INSERTs of many rows, each within the server's {@code max_allowed_packet}. */
final class MySqlLoader implements Loader {
  /** A longer statement is no faster. */
  private static final long STATEMENT_BYTES = 1 << 20;

  /** The limit where the URL asks for statements that the server prepares. */
  private static final int MOST_PARAMETERS = 65_535;

  /** Quotes, commas and the like. */
  private static final int BYTES_AROUND_A_VALUE = 16;

  private static final int BYTES_OF_A_NUMBER = 70;

  private final Connection connection;
  private final long packetBytes;
  private final List<Field> fields;
  private final List<UnaryOperator<Object>> encoders;
  private final List<Field> documents;
  private final String mirror;
  private final String stage;
  private final String names;
  private final String createStage;
  private final String tuple;

  MySqlLoader(
      Connection connection,
      Statements sql,
      ServerTraits server,
      TableId mirror,
      List<Field> fields) {
    this.connection = connection;
    this.fields = fields;
    this.mirror = sql.quote(mirror);
    packetBytes = server.packetBytes();
    encoders = fields.stream().map(field -> Encoders.of(field, server)).toList();
    documents = fields.stream().filter(field -> field.stagedAs().equals("json")).toList();
    stage = sql.quote(new TableId(mirror.schema(), "_rowtide_stage"));
    names = sql.quote(fields.stream().map(Field::name).toList());
    tuple = fields.stream().map(field -> "?").collect(joining(",", "(", ")"));
    // Managed servers demand a primary key even of a temporary table.
    createStage =
        "CREATE TEMPORARY TABLE %s (%s, PRIMARY KEY (%s))%s"
            .formatted(
                stage,
                fields.stream()
                    .map(field -> sql.quote(field.name()) + " " + field.stagedAs())
                    .collect(joining(", ")),
                sql.quote(fields.stream().filter(Field::inKey).map(Field::name).toList()),
                sql.tableOptions());
  }

  @Override
  public void append(List<Row> rows) throws SQLException {
    insert(mirror, rows);
  }

  /** These two statements do not commit, as TRUNCATE and all other DDL would. */
  @Override
  public Fragment stage(List<Row> rows) throws SQLException {
    Sql.execute(connection, "DROP TEMPORARY TABLE IF EXISTS " + stage);
    Sql.execute(connection, createStage);
    insert(stage, rows);
    return new Fragment(stage, List.of());
  }

  private void insert(String table, List<Row> rows) throws SQLException {
    for (Field document : documents) {
      JsonNumbers.requireExact(connection, document, rows);
    }
    String head = "INSERT INTO %s (%s) VALUES ".formatted(table, names);
    long room = packetBytes - bytes(head);
    List<@Nullable Object> values = new ArrayList<>();
    long bytes = 0;
    for (Row row : rows) {
      List<@Nullable Object> encoded = encode(row);
      long rowBytes = encoded.stream().mapToLong(MySqlLoader::bytes).sum();
      if (rowBytes > room) {
        throw new BadValue(
            "it is larger than the target's max_allowed_packet. Raise that to at least %s."
                .formatted(rowBytes + bytes(head)));
      }
      if (bytes + rowBytes > Math.min(room, STATEMENT_BYTES)
          || values.size() + encoded.size() > MOST_PARAMETERS) {
        send(head, values);
        bytes = 0;
      }
      values.addAll(encoded);
      bytes += rowBytes;
    }
    send(head, values);
  }

  private List<@Nullable Object> encode(Row row) {
    List<@Nullable Object> encoded = new ArrayList<>(fields.size());
    for (Field field : fields) {
      Object cell = row.cell(field.cell());
      try {
        encoded.add(cell == null ? null : encoders.get(encoded.size()).apply(cell));
      } catch (BadValue fault) {
        throw fault.in(field.name());
      }
    }
    return encoded;
  }

  private void send(String head, List<@Nullable Object> values) throws SQLException {
    if (!values.isEmpty()) {
      String tuples = (tuple + ",").repeat(values.size() / fields.size() - 1) + tuple;
      Sql.update(connection, head + tuples, values.toArray());
      values.clear();
    }
  }

  /** At most, once a driver has escaped it or written it in hexadecimal. */
  private static long bytes(@Nullable Object value) {
    if (value instanceof String text) {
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
