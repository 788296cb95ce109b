package io.rowtide.source.engine.mysql.read;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.mysql.MySqlDatabase;
import io.rowtide.source.engine.mysql.binlog.BinlogReadFailure;
import io.rowtide.source.engine.mysql.catalog.MySqlCatalogReader;
import io.rowtide.source.engine.mysql.catalog.MySqlColumn;
import io.rowtide.source.engine.mysql.catalog.MySqlTable;
import io.rowtide.source.engine.mysql.types.MySqlQueryValues;
import io.rowtide.source.read.ReadableTable;
import io.rowtide.source.read.RowStream;
import io.rowtide.source.read.Select;
import io.rowtide.source.read.TableUnavailable;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** Reads rows so that they give the cells that the log would. */
public final class RowReader {
  /** Starts a read's transaction. Returns false, with none open, if none can be had just now. */
  public interface Start {
    boolean begin(Connection reader) throws SQLException;
  }

  private static final int DEFINITION_CHANGED = 1412;

  private final MySqlSourceDialect sessions;
  private final MySqlDatabase database;
  private final Start start;

  public RowReader(MySqlSourceDialect sessions) {
    this(
        sessions,
        reader -> {
          Sql.execute(reader, "START TRANSACTION READ ONLY");
          return true;
        });
  }

  public RowReader(MySqlSourceDialect sessions, Start start) {
    this.sessions = sessions;
    this.start = start;
    database = sessions.database();
  }

  public ReadableTable of(MySqlTable table) {
    return of(Described.of(database, table, ""));
  }

  public ReadableTable of(Described described) {
    return new ReadableTable() {
      @Override
      public Shape shape() {
        return described.table().shape();
      }

      @Override
      public RowStream open(Select select) throws SQLException, TableUnavailable {
        return read(described, select);
      }
    };
  }

  private RowStream read(Described described, Select select) throws SQLException, TableUnavailable {
    Connection reader = sessions.takeReader();
    TableUnavailable outcome = TableUnavailable.busy();
    try {
      if (start.begin(reader)) {
        if (isStillSo(described, reader)) {
          return new Result(reader, described, select);
        }
        outcome = TableUnavailable.changed();
      }
    } catch (SQLException failure) {
      if (failure.getErrorCode() == DEFINITION_CHANGED) {
        outcome = TableUnavailable.changed();
      } else if (!MySqlCatalogReader.isLocked(failure)) {
        sessions.end(reader);
        throw failure;
      }
    }
    sessions.returnReader(reader);
    throw outcome;
  }

  private static boolean isStillSo(Described described, Connection reader) throws SQLException {
    try {
      return described.check().isStillSo(reader);
    } catch (SQLException failure) {
      if (!MySqlCatalogReader.isChanged(failure)) {
        throw failure;
      }
      return false;
    }
  }

  private final class Result implements RowStream {
    private final Connection reader;
    private final Shape shape;
    private final KeyBounds bounds;
    private final List<MySqlQueryValues> values = new ArrayList<>();
    private final List<String> extras;
    private final PreparedStatement statement;
    private final ResultSet result;
    private @Nullable Row last;
    private boolean ended;

    Result(Connection reader, Described described, Select select) throws SQLException {
      this.reader = reader;
      MySqlTable table = described.table();
      shape = table.shape();
      bounds = new KeyBounds(database, table, select.order(), select.isByCursor());
      for (int i = 0; i < shape.columns().size(); i++) {
        MySqlColumn column = table.columns().get(i);
        values.add(
            MySqlQueryValues.of(
                database.quote(column.name()),
                column.type(),
                shape.columns().get(i).type().kind()));
      }
      extras = bounds.extraColumns();
      List<Object> bound = new ArrayList<>();
      String condition =
          select.keys().isEmpty()
              ? bounds.after(select.after(), bound)
              : new MySqlKeyText(database, table).among(select.keys(), bound);
      statement =
          reader.prepareStatement(
              "SELECT %s FROM %s t%s"
                  .formatted(
                      Stream.concat(
                              values.stream().map(MySqlQueryValues::expression), extras.stream())
                          .collect(joining(", ")),
                      described.from(),
                      select.clauses(
                          shape,
                          database::quote,
                          described.filter(),
                          condition,
                          bounds.orderBy())));
      Sql.bind(statement, bound.toArray());
      database.stream(statement);
      result = statement.executeQuery();
    }

    @Override
    public @Nullable Row next() throws SQLException {
      ended = !result.next();
      if (ended) {
        return null;
      }
      @Nullable Object[] cells = new Object[values.size()];
      for (int i = 0; i < cells.length; i++) {
        try {
          cells[i] = values.get(i).reader().read(result, i + 1);
        } catch (BinlogReadFailure unreadable) {
          throw new ConnectException(
              "Cannot read column %s of %s: %s; then restart the task."
                  .formatted(
                      shape.columns().get(i).name(), shape.table(), unreadable.getMessage()));
        }
      }
      last = new Row(cells);
      return last;
    }

    @Override
    public List<String> place() throws SQLException {
      List<String> texts = new ArrayList<>();
      for (int i = 1; i <= extras.size(); i++) {
        texts.add(result.getString(values.size() + i));
      }
      return bounds.text(Objects.requireNonNull(last), texts);
    }

    /** Closing a statement reads all its rows, so before the end the connection goes instead. */
    @Override
    public void close() throws SQLException {
      if (ended) {
        statement.close();
        sessions.returnReader(reader);
      } else {
        sessions.end(reader);
      }
    }
  }
}
