package io.rowtide.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Target;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** From MySQL to DuckDB: one snapshot, and from then on the binlog alone. */
class WalkthroughIT {
  @AutoClose private final Pipeline pipeline = new Route(Source.MYSQL, Target.DUCKDB).pipeline();
  private final Database source = pipeline.source();
  private final Database target = pipeline.target();
  private final Connector capture = pipeline.sourceConnector();

  @Test
  void changesArriveWithoutAnotherQueryOfTheTable() {
    source.execute(
        "CREATE TABLE orders (id bigint PRIMARY KEY, status varchar(20), amount decimal(12,2), updated_at timestamp(6))",
        "SET cte_max_recursion_depth = 51995",
        """
        INSERT INTO orders
        WITH RECURSIVE ids (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM ids WHERE n < 51995)
        SELECT n, 'new', n / 100, now(6) FROM ids
        """);
    pipeline.start();
    pipeline.await("the snapshot", () -> target.number("SELECT count(*) FROM orders") == 51_995);
    long readBySnapshot = rowsRead();
    assertThat(readBySnapshot).isBetween(51_995L, 2 * 51_995L - 1);

    source.execute(
        "INSERT INTO orders VALUES (51996, 'new', 1, now(6)), (51997, 'new', 2, now(6))",
        "UPDATE orders SET status = 'shipped' WHERE id = 7",
        "DELETE FROM orders WHERE id IN (1, 2, 3)");

    pipeline.awaitAsserted(
        () ->
            assertThat(target.rows("SELECT _op, count(*) FROM orders GROUP BY _op ORDER BY _op"))
                .containsExactly(List.of("I", "2"), List.of("S", "51991"), List.of("U", "1")));
    assertThat(target.number("SELECT count(*) FROM orders")).isEqualTo(51_994);
    capture.restart();
    awaitHeartbeats();
    assertThat(rowsRead() - readBySnapshot)
        .as("rows read since the snapshot, of which the update and the delete read 4")
        .isEqualTo(4);
    pipeline.awaitMirrored("orders");
  }

  /** By anyone, as the server counts them. */
  private long rowsRead() {
    return source.number(
        "SELECT count_fetch FROM performance_schema.table_io_waits_summary_by_table"
            + " WHERE object_schema = database() AND object_name = 'orders'");
  }

  /** The source checks its tables at each heartbeat, which a moving binlog shows in the offset. */
  private void awaitHeartbeats() {
    for (int round = 0; round < 2; round++) {
      Object before = capture.offsets();
      source.execute("CREATE VIEW moved%d AS SELECT 1".formatted(round));
      pipeline.await("a heartbeat", () -> !capture.offsets().equals(before));
    }
  }
}
