package io.rowtide.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Target;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** From MySQL to DuckDB by query, with only the time between comparisons shortened. */
@Tag("long")
class QueryWalkthroughIT {
  @AutoClose private final Pipeline pipeline = new Route(Source.MYSQL, Target.DUCKDB).pipeline();
  private final Database source = pipeline.source();
  private final Database target = pipeline.target();

  /** Two tables with the same rows, of which one ignores deletes. */
  @Test
  void deletesLeaveTheMirrorUnlessTheyAreIgnored() {
    source.execute(
        "CREATE TABLE orders (id bigint PRIMARY KEY, status varchar(20), updated_at timestamp(6) DEFAULT now(6) ON UPDATE now(6), KEY (updated_at))",
        "CREATE TABLE ghosts LIKE orders",
        "SET cte_max_recursion_depth = 52000");
    List<String> tables = List.of("orders", "ghosts");
    tables.forEach(table -> insert(table, 1, 50_000));
    pipeline
        .sourceConnector()
        .set("connector.class", "io.rowtide.source.QuerySourceConnector")
        .set("cursor.column", "updated_at")
        .set("compare.interval.ms", 3000)
        .set("table.%s.ghosts.deletes".formatted(source.schema()), "ignore");
    pipeline.patience(Duration.ofMinutes(2)).start();
    tables.forEach(table -> awaitCount(table, 50_000));

    for (String table : tables) {
      source.execute("BEGIN");
      insert(table, 50_001, 52_000);
      source.execute(
          "UPDATE %s SET status = 'shipped' WHERE id IN (7, 8, 9)".formatted(table),
          "DELETE FROM %s WHERE id <= 5".formatted(table),
          "COMMIT");
    }
    awaitCount("orders", 51_995);
    awaitCount("ghosts", 52_000);
    pipeline.awaitMirrored("orders");
    pipeline.await(
        "a comparison that finds the deletes",
        () ->
            Files.readString(pipeline.worker().log())
                .matches(
                    "(?s).*Comparison of %s.ghosts [^\n]* 5 deleted.*".formatted(source.schema())));
    assertThat(pipeline.topics().size(pipeline.topic("ghosts"))).isEqualTo(50_000 + 2_003);
    assertThat(target.number("SELECT count(*) FROM ghosts")).isEqualTo(52_000);
  }

  private void insert(String table, int first, int last) {
    source.execute(
        "INSERT INTO %s (id, status) WITH RECURSIVE ids (n) AS (SELECT %s UNION ALL SELECT n + 1 FROM ids WHERE n < %s) SELECT n, 'new' FROM ids"
            .formatted(table, first, last));
  }

  private void awaitCount(String table, long count) {
    pipeline.awaitAsserted(
        () -> assertThat(target.number("SELECT count(*) FROM " + table)).isEqualTo(count));
  }
}
