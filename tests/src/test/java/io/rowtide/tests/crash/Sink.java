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

/** A sink connector, which keeps copies of some captures' tables in one database. */
final class Sink {
  enum Kind {
    MIRROR,
    HISTORY,
    /** One mirror of all the steady tables, and one of the shifting. Each capture is a shard. */
    SHARED
  }

  private static final String SHARD = "store";

  final String name;
  final Kind kind;
  final List<Capture> captures;
  final Database database;

  final Site site;
  private final Stack stack;

  Sink(Stack stack, Cluster cluster, Site site, Kind kind, List<Capture> captures) {
    this.stack = stack;
    this.site = site;
    this.kind = kind;
    this.captures = captures;
    name =
        String.join(
                "_",
                cluster.name,
                kind.name(),
                "in",
                stack.hasLakes() ? "iceberg" : site.kind().name())
            .toLowerCase(Locale.ROOT);
    database = stack.newTarget(site, name, (kind == Kind.MIRROR) == cluster.exactlyOnce ? 3 : 2);
  }

  Map<String, String> config() {
    Map<String, String> config = stack.sinkConfig(site, database);
    config.put("key.converter", Pipeline.FAST_CONVERTER);
    config.put("value.converter", Pipeline.FAST_CONVERTER);
    config.put(
        "topics.regex",
        captures.stream().map(Capture::toString).collect(joining("|", "(", ")\\..*")));
    config.put("write.mode", kind == Kind.HISTORY ? "history" : "mirror");
    config.put("drift.policy", "evolve");
    config.put(
        "consumer.override.partition.assignment.strategy",
        "org.apache.kafka.clients.consumer.RoundRobinAssignor");
    if (kind == Kind.SHARED) {
      config.put("shard.column", SHARD);
      config.put("tasks.max", "3");
      for (Capture capture : captures) {
        for (String table : capture.tables()) {
          config.put(capture.setting(table, "target.table"), mirror(capture, table));
        }
      }
    }
    return config;
  }

  /** How the table's copy differs from it now. A history's current rows are its copy. */
  Optional<String> differences(Capture capture, String table) {
    // A view would stand in the way of the sink's next ALTER, so the rows are copied.
    String copy = kind == Kind.MIRROR ? table : table + "_now";
    try {
      if (kind != Kind.MIRROR) {
        database.execute(
            "DROP TABLE IF EXISTS " + copy,
            "CREATE TABLE %s AS SELECT * FROM %s WHERE %s"
                .formatted(
                    copy,
                    mirror(capture, table),
                    kind == Kind.HISTORY ? "_current" : isOf(capture)));
      }
      return Comparison.differences(
          capture.database, database, Table.named(table).mirroredAs(copy).without(Capture.SECRET));
    } catch (SqlFailure notYet) {
      return Optional.of(table + ": " + notYet.getMessage());
    }
  }

  /** The name of the table's copy. */
  String mirror(Capture capture, String table) {
    return kind == Kind.SHARED ? table.substring(capture.name.length() + 1) : table;
  }

  /** The condition that picks a capture's rows in a copy. */
  String isOf(Capture capture) {
    return kind == Kind.SHARED ? "%s = '%s'".formatted(SHARD, capture) : "TRUE";
  }

  List<String> columns(Capture capture, String table) {
    return database.engine().columns(database, mirror(capture, table)).stream()
        .map(StoredColumn::name)
        .toList();
  }

  boolean holds(Capture capture, String table) {
    String blocked = "SELECT count(*) " + inLedger(capture, table) + " AND state = 'blocked'";
    return Patience.answer("read " + this, () -> database.number(blocked)) > 0;
  }

  List<?> ledgerRow(Capture capture, String table) {
    return database.rows("SELECT * " + inLedger(capture, table));
  }

  /** A number that rises with each commit. */
  long commits() {
    return database.number("SELECT sum(revision) FROM _rowtide_ledger");
  }

  private String inLedger(Capture capture, String table) {
    return "FROM _rowtide_ledger WHERE mirror = '%s' AND stream = '%s'"
        .formatted(mirror(capture, table), kind == Kind.SHARED ? capture.name : "");
  }

  @Override
  public String toString() {
    return name;
  }
}
