package io.rowtide.tests.crash;

import static java.util.stream.Collectors.joining;

import io.rowtide.tests.fixture.Comparison;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.SqlFailure;
import io.rowtide.tests.fixture.StoredColumn;
import io.rowtide.tests.fixture.Table;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** A sink connector, which keeps mirrors or histories of some captures' tables in one database. */
final class Sink {
  final String name;
  final boolean history;
  final List<Capture> captures;
  final Database database;

  final Site site;

  Sink(Cluster cluster, Site site, boolean history, List<Capture> captures) {
    this.site = site;
    this.history = history;
    this.captures = captures;
    name =
        String.join("_", cluster.name, mode(), "in", site.kind().name()).toLowerCase(Locale.ROOT);
    database = new Database(site.engine(), name);
  }

  Map<String, String> config() {
    Map<String, String> config = site.connectionConfig(database);
    config.put("connector.class", "io.rowtide.sink.JdbcSinkConnector");
    config.put("key.converter", Pipeline.FAST_CONVERTER);
    config.put("value.converter", Pipeline.FAST_CONVERTER);
    config.put(
        "topics.regex",
        captures.stream().map(Capture::toString).collect(joining("|", "(", ")\\..*")));
    config.put("write.mode", mode());
    config.put("drift.policy", "evolve");
    config.put(
        "consumer.override.partition.assignment.strategy",
        "org.apache.kafka.clients.consumer.RoundRobinAssignor");
    return config;
  }

  /** How the table's copy differs from it now. A history's current rows are its copy. */
  Optional<String> differences(Capture capture, String table) {
    // A view would stand in the way of the sink's next ALTER, so the rows are copied.
    String copy = history ? table + "_now" : table;
    try {
      if (history) {
        database.execute(
            "DROP TABLE IF EXISTS " + copy,
            "CREATE TABLE %s AS SELECT * FROM %s WHERE _current".formatted(copy, table));
      }
      return Comparison.differences(
          capture.database, database, Table.named(table).mirroredAs(copy).without(Capture.SECRET));
    } catch (SqlFailure notYet) {
      return Optional.of(table + ": " + notYet.getMessage());
    }
  }

  List<String> columns(String table) {
    return database.engine().columns(database, table).stream().map(StoredColumn::name).toList();
  }

  boolean holds(String table) {
    String blocked =
        "SELECT count(*) FROM _rowtide_ledger WHERE state = 'blocked' AND mirror = '%s'";
    return Patience.answer("read " + this, () -> database.number(blocked.formatted(table))) > 0;
  }

  List<?> ledgerRow(String table) {
    return database.rows("SELECT * FROM _rowtide_ledger WHERE mirror = '%s'".formatted(table));
  }

  /** A number that rises with each commit. */
  long commits() {
    return database.number("SELECT sum(revision) FROM _rowtide_ledger");
  }

  private String mode() {
    return history ? "history" : "mirror";
  }

  @Override
  public String toString() {
    return name;
  }
}
