package io.rowtide.tests.crash;

import static java.util.stream.Collectors.joining;

import io.rowtide.source.capture.offset.TableState;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Pipeline;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/**
 * A source database and its connector. Nothing ever reads the steady table anew, so no loss in it
 * can be covered up. The shifting one is truncated, migrated, held, compared and snapshotted.
 */
final class Capture {
  enum Method {
    LOG,
    TRIGGER,
    QUERY
  }

  static final int STEADY_ROWS = 2000;
  static final int SHIFTING_ROWS = 200;

  /** The shifting table's excluded column, and the name under which it would be in the clear. */
  static final String SECRET = "secret";

  static final String EXPOSED = "exposed";

  final Site site;
  final Method method;
  final String name;
  final String steady;
  final String shifting;
  final Database database;
  final Migrations migrations = new Migrations(this);

  private final Cluster cluster;
  private final AtomicLong stamps = new AtomicLong();
  private final AtomicInteger version = new AtomicInteger();

  Capture(Cluster cluster, Site site, Method method) {
    this.cluster = cluster;
    this.site = site;
    this.method = method;
    name =
        String.join("_", cluster.name, site.kind().name(), method.name()).toLowerCase(Locale.ROOT);
    steady = name + "_steady";
    shifting = name + "_shifting";
    database = new Database(site.engine(), name);
    boolean postgres = site.kind() == Site.Kind.POSTGRES;
    for (String table : tables()) {
      database.execute(
          "CREATE TABLE %s (id int PRIMARY KEY, n int, stamp bigint, touched %s(6), body %s)"
              .formatted(
                  table, postgres ? "timestamp" : "datetime", postgres ? "text" : "longtext"),
          "CREATE INDEX %1$s_touched ON %1$s (touched)".formatted(table),
          fill(table));
    }
    database.execute(
        "ALTER TABLE %s ADD label varchar(%d), ADD %s int DEFAULT 1"
            .formatted(shifting, Migrations.FIRST_LABEL_LENGTH, SECRET));
  }

  List<String> tables() {
    return List.of(steady, shifting);
  }

  String topic(String table) {
    return String.join(".", name, database.schema(), table);
  }

  /** Every write sets a new stamp, so no two versions of a row are alike. */
  long stamp() {
    return stamps.incrementAndGet();
  }

  int rows(String table) {
    return table.equals(steady) ? STEADY_ROWS : SHIFTING_ROWS;
  }

  /** Takes every other key, and leaves the rest for inserts and key changes. */
  private String fill(String table) {
    long stamp = stamp();
    return IntStream.range(0, rows(table))
        .mapToObj(row -> "(%d, 0, %d, CURRENT_TIMESTAMP(6))".formatted(2 * row, stamp))
        .collect(joining(", ", "INSERT INTO " + table + " (id, n, stamp, touched) VALUES ", ""));
  }

  /** Only a comparison would find a polled table's deletes, and it would find its losses too. */
  boolean allowsDeletes(String table) {
    return method != Method.QUERY || table.equals(shifting);
  }

  /** Can be repeated, since a server may be killed before it has answered. */
  void rename(String column, String name) {
    if (database.engine().columns(database, shifting).stream()
        .anyMatch(c -> c.name().equals(column))) {
      database.execute("ALTER TABLE %s RENAME COLUMN %s TO %s".formatted(shifting, column, name));
    }
  }

  /** Fails if a writer takes one of the keys in between. */
  void truncateAndFill() {
    database.execute("TRUNCATE " + shifting, fill(shifting));
  }

  Map<String, String> config() {
    Map<String, String> config = site.connectionConfig(database);
    config.put("key.converter", Pipeline.FAST_CONVERTER);
    config.put("value.converter", Pipeline.FAST_CONVERTER);
    config.put("exactly.once.support", cluster.exactlyOnce ? "required" : "requested");
    config.put("topic.prefix", name);
    config.put("tables", database.schema() + ".*");
    config.put("heartbeat.interval.ms", "2000");
    config.put("record.format", format());
    String chunkRows = method == Method.QUERY ? "batch.rows" : "snapshot.chunk.rows";
    config.put(setting(steady, chunkRows), method == Method.LOG ? "8" : "100");
    config.put(setting(shifting, chunkRows), "40");
    config.put(setting(shifting, "columns.exclude"), SECRET);
    config.put(setting(shifting, "snapshot.version"), versionName());
    config.putAll(
        switch (method) {
          case LOG -> Map.of("connector.class", "io.rowtide.source.LogSourceConnector");
          case TRIGGER ->
              Map.of(
                  "connector.class", "io.rowtide.source.TriggerSourceConnector",
                  "poll.interval.ms", "500");
          case QUERY ->
              Map.of(
                  "connector.class",
                  "io.rowtide.source.QuerySourceConnector",
                  "cursor.column",
                  "touched",
                  "poll.interval.ms",
                  "1000",
                  "lookback.ms",
                  "2000",
                  "compare.interval.ms",
                  "4000",
                  setting(steady, "compare.interval.ms"),
                  "864000000");
        });
    return config;
  }

  String setting(String table, String key) {
    return String.join(".", "table", database.schema(), table, key);
  }

  void snapshotAgain() {
    version.incrementAndGet();
    cluster.patch(
        name,
        Map.of(setting(shifting, "snapshot.version"), versionName(), "record.format", format()));
  }

  /** Some captures begin in each format, and each changes its format with each new snapshot. */
  private String format() {
    boolean even = (site.kind() == Site.Kind.MYSQL) == (method == Method.TRIGGER);
    return even == (version.get() % 2 == 0) ? "batch" : "event";
  }

  /** What the stored offset says of a table. */
  Optional<TableState> storedState(String table) {
    return cluster.checkpoint(name).stream()
        .flatMap(checkpoint -> checkpoint.tables().stream())
        .filter(state -> state.table().name().equals(table))
        .findFirst();
  }

  /** That of the stored offset, which only a fresh start changes. */
  long storedLineage() {
    return cluster.checkpoint(name).orElseThrow().lineage();
  }

  /** Whether a task has taken up the last snapshot that was asked for. */
  boolean hasAnswered() {
    return storedState(shifting).filter(state -> state.version().equals(versionName())).isPresent();
  }

  /** Whether no snapshot is due, and the source has called each table current since a time. */
  boolean isSettledSince(Instant time) {
    return hasAnswered()
        && tables().stream()
            .allMatch(
                table ->
                    storedState(table)
                        .filter(state -> state.cursor() == null)
                        .filter(state -> state.asOf() / 1000 >= time.toEpochMilli())
                        .isPresent());
  }

  private String versionName() {
    return "v" + version;
  }

  @Override
  public String toString() {
    return name;
  }
}
