package io.rowtide.tests.crash;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Comparison;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Table;
import io.rowtide.tests.fixture.Topics;
import java.util.Map;

/** A full refresh that is cut short. Readers must see all of the old rows, or all of the new. */
final class SlowRefresh {
  private static final int ROWS = 2000;

  private final Cluster cluster;
  private final Topics topics;
  private final String name;
  private final Database source;
  private final Database target;

  /** Begins the table's first load. */
  SlowRefresh(Stage stage, Topics topics) {
    this.topics = topics;
    cluster = stage.cluster;
    name = cluster.name + "_refresh";
    Site from = stage.stack.sources.get(0);
    Site to = stage.stack.targets.get(0);
    source = new Database(from.engine(), name);
    target = stage.stack.newTarget(to, name, cluster.exactlyOnce ? 2 : 3);
    source.execute(
        "CREATE TABLE t (id int PRIMARY KEY, n int)",
        "INSERT INTO t SELECT i, i FROM generate_series(1, %d) i".formatted(ROWS));
    Map<String, String> capture = from.connectionConfig(source);
    capture.putAll(
        Map.of(
            "connector.class", "io.rowtide.source.QuerySourceConnector",
            "topic.prefix", name,
            "tables", "public.t",
            "mode", "full_refresh",
            "schedule", "manual",
            "run.request", "1"));
    cluster.create(name, capture);
    Map<String, String> sink = stage.stack.sinkConfig(to, target);
    sink.put("topics", topic());
    cluster.create(name + "_sink", sink);
  }

  /** Changes every row, and asks for a refresh that reads one at a time. */
  void begin() {
    source.execute("UPDATE t SET n = -n");
    cluster.patch(name, Map.of("batch.rows", "1", "run.request", "2"));
  }

  void awaitUnderWay() {
    cluster.await("the refresh to begin", () -> topics.read(topic()).size() > ROWS + 5);
  }

  void requireUnfinished() {
    assertThat(topics.read(topic())).as("events of two refreshes").hasSizeLessThan(2 * ROWS);
    assertThat(oldRows()).as("old rows, during a refresh").isEqualTo(ROWS);
  }

  void finish() {
    cluster.patch(name, Map.of("batch.rows", "200"));
    cluster.await(
        "the refreshed rows",
        () -> {
          long old = oldRows();
          assertThat(old).as("old rows that a reader saw").isIn(0L, (long) ROWS);
          return old == 0;
        });
    awaitMirrored();
    cluster.delete(name);
    cluster.delete(name + "_sink");
  }

  void awaitMirrored() {
    cluster.await(
        "the mirror of " + name,
        () -> Comparison.differences(source, target, Table.named("t")).isEmpty());
  }

  private long oldRows() {
    return target.number("SELECT count(*) FROM t WHERE n > 0");
  }

  private String topic() {
    return name + ".public.t";
  }
}
