package io.rowtide.tests.benchmark.contender;

import io.rowtide.tests.benchmark.stack.Stack;
import io.rowtide.tests.benchmark.workload.Orders;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Session;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.postgresql.PGConnection;

/**
 * The target's own command for loading a file, into a table with the same key: the limit for a
 * snapshot. The files are written before the clock starts.
 */
public record BulkLoad(Stack stack, Database source, Database target, List<String> tables)
    implements Replication {
  public BulkLoad(Stack stack) {
    this(
        stack,
        new Database(stack.from(), "exported"),
        new Database(stack.to(), "loaded"),
        new ArrayList<>());
  }

  @Override
  public void prepare(Orders orders) {
    orders.createIn(target, stack.target()::columnType);
    tables.addAll(orders.tables());
    // MariaDB reads no offset in a time, and the session's zone is UTC.
    String columns = orders.selectList(type -> type.replace("timestamptz", "timestamp"));
    try (Session session = source.open()) {
      for (String table : tables) {
        try (OutputStream file = new BufferedOutputStream(Files.newOutputStream(file(table)))) {
          session
              .connection()
              .unwrap(PGConnection.class)
              .getCopyAPI()
              .copyOut("COPY (SELECT %s FROM %s) TO STDOUT".formatted(columns, table), file);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Returns when every row is there. */
  @Override
  public void start() {
    target.execute(
        tables.stream()
            .map(table -> stack.target().bulkLoad(table, file(table)))
            .toArray(String[]::new));
  }

  @Override
  public Duration pollInterval() {
    return Duration.ofMillis(1);
  }

  @Override
  public void stop() {
    throw onlySnapshots();
  }

  @Override
  public void resume() {
    throw onlySnapshots();
  }

  @Override
  public void requireNoFailure() {}

  @Override
  public String trackArrivals() {
    throw onlySnapshots();
  }

  @Override
  public void close() {
    try (source;
        target) {
      tables.forEach(table -> FileUtils.deleteQuietly(file(table).toFile()));
    }
  }

  private Path file(String table) {
    return stack.workspace().resolve(table + ".tsv");
  }

  private static UnsupportedOperationException onlySnapshots() {
    return new UnsupportedOperationException("A bulk load has only the snapshot phase.");
  }
}
