package io.rowtide.source.engine.postgres.read;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.jdbc.postgres.PostgresDatabase;
import io.rowtide.source.engine.postgres.catalog.PostgresLogCatalog;
import io.rowtide.source.engine.postgres.types.PostgresCodec;
import io.rowtide.source.read.ReadableTable;
import io.rowtide.source.read.RowStream;
import io.rowtide.source.read.Select;
import io.rowtide.source.read.TableUnavailable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** Reads rows through COPY: it streams, and it gives the same text as the log. */
public final class RowReader {
  private final PostgresSourceDialect sessions;
  private final PostgresDatabase database;
  private final List<String> usersSettings;

  public RowReader(PostgresSourceDialect sessions) {
    this.sessions = sessions;
    database = sessions.database();
    usersSettings = List.of(database.usersSearchPath(), "enable_sort = DEFAULT");
  }

  /** Begins a transaction in which a user's SQL means what it would in their own session. */
  public void beginAsUser(Connection connection) throws SQLException {
    PostgresDatabase.begin(connection, "READ ONLY", usersSettings);
  }

  public ReadableTable of(Described table) {
    return of(table, "");
  }

  public ReadableTable of(Described table, String filter) {
    return new ReadableTable() {
      @Override
      public Shape shape() {
        return table.shape();
      }

      @Override
      public RowStream open(Select select) throws SQLException, TableUnavailable {
        return read(new SelectText(database, table, filter, select));
      }
    };
  }

  private RowStream read(SelectText text) throws SQLException, TableUnavailable {
    Connection reader = sessions.takeReader();
    Described table = text.table();
    TableUnavailable outcome;
    try {
      // With a condition that the order does not serve, sorting may well be the best plan.
      boolean narrowed =
          !text.filter().isEmpty()
              || (text.select().bounds() != null && !text.select().isByCursor());
      PostgresDatabase.begin(
          reader, "READ ONLY", table.isDerived() || narrowed ? usersSettings : List.of());
      sessions.requireSameDatabase(reader);
      if (isStillSo(table, reader)) {
        text.bind(reader);
        return new Copy(reader, text);
      }
      outcome = TableUnavailable.changed();
    } catch (SQLException failure) {
      if (!PostgresLogCatalog.isLocked(failure)) {
        sessions.end(reader);
        throw failure;
      }
      outcome = TableUnavailable.busy();
    }
    sessions.returnReader(reader);
    throw outcome;
  }

  private boolean isStillSo(Described table, Connection reader) throws SQLException {
    try {
      return table.isStillSo(database, reader);
    } catch (SQLException failure) {
      if (!PostgresLogCatalog.isGone(failure)) {
        throw failure;
      }
      return false;
    }
  }

  private final class Copy implements RowStream {
    private final Connection reader;
    private final List<Integer> order;
    private final List<PostgresCodec.Decoder> decoders;
    private final Shape shape;
    private final CopyOut copy;
    private @Nullable PostgresTuple last;
    private boolean ended;

    Copy(Connection reader, SelectText text) throws SQLException {
      this.reader = reader;
      order = text.select().order();
      Described table = text.table();
      shape = table.shape();
      decoders =
          IntStream.range(0, table.shape().columns().size())
              .mapToObj(column -> table.type(column).codec().decoder())
              .toList();
      copy = reader.unwrap(PGConnection.class).getCopyAPI().copyOut(text.copy());
    }

    @Override
    public @Nullable Row next() throws SQLException {
      byte[] line = copy.readFromCopy();
      ended = line == null;
      last = line == null ? null : PostgresTuple.ofCopy(line, decoders.size());
      return last == null ? null : last.decode(decoders, shape);
    }

    @Override
    public List<String> place() {
      return order.stream().map(Objects.requireNonNull(last)::text).toList();
    }

    @Override
    public void close() throws SQLException {
      if (ended) {
        sessions.returnReader(reader);
      } else {
        sessions.end(reader);
      }
    }
  }
}
