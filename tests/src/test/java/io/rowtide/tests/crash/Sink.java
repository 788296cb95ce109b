package io.rowtide.tests.crash;

import static java.util.stream.Collectors.joining;

import io.rowtide.tests.fixture.Comparison;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.SqlFailure;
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

  private final Site site;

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
    config.put(
        "consumer.override.partition.assignment.strategy",
        "org.apache.kafka.clients.consumer.RoundRobinAssignor");
    return config;
  }

  /** How the table's copy differs from it now. A history's current rows are its copy. */
  Optional<String> differences(Capture capture, String table) {
    String copy = history ? table + "_now" : table;
    try {
      if (history) {
        database.execute(
            "CREATE OR REPLACE VIEW %s AS SELECT * FROM %s WHERE _current".formatted(copy, table));
      }
      return Comparison.differences(
          capture.database, database, Table.named(table).mirroredAs(copy));
    } catch (SqlFailure notYet) {
      return Optional.of(table + ": " + notYet.getMessage());
    }
  }

  private String mode() {
    return history ? "history" : "mirror";
  }

  @Override
  public String toString() {
    return name;
  }
}
