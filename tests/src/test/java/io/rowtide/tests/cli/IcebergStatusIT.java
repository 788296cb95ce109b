package io.rowtide.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.LakeTools;
import io.rowtide.tests.fixture.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What the command says of Iceberg mirrors on a cluster. */
@Tag("long")
class IcebergStatusIT extends LakeCase {
  private static final String ALL = "\nstreams: {public.*: {mode: change-capture}}";
  private static final int SHARDS = 50;

  @BeforeEach
  void useCluster() {
    variables.put("ROWTIDE_CONNECT", databases.worker().url().toString());
  }

  @Test
  void aChangeThatWaitsForALongIntervalIsBehindAndNotAwaited() throws IOException {
    create("a");
    apply("sink_settings: {commit.interval.ms: 3600000}" + ALL);
    awaitStates(Map.of("a", "current"));

    source.execute("INSERT INTO a VALUES (2, 2, 'two')");
    awaitStates(Map.of("a", "behind"));
    assertThat(rowtide(0, "status")).contains("behind").doesNotContain("Waiting for");
    assertThat(rowtide(1, "status", "--max-age=1s"))
        .contains("Its sink commits every 1 hour")
        .doesNotContain("Waiting for");
    assertMirrored("(SELECT 1 id) first", "mirror.a", "id");
  }

  @Test
  void failingUpkeepIsAWarningAndARollbackOfAnIdleMirrorIsAGap() throws IOException {
    create("a", "b");
    source.execute("INSERT INTO a VALUES (2, 2, 'two')");
    apply("sink_settings: {commit.interval.ms: 0}" + ALL);
    awaitStates(Map.of("a", "current", "b", "current"));
    Path file = lake().resolve("mirror/a/data").toFile().listFiles()[0].toPath();
    Path away = Files.move(file, folder.resolve("away"));
    source.execute("DELETE FROM a WHERE id = 1", "INSERT INTO b VALUES (2, 2, 'two')");
    awaitStatus(0, "Warning: The upkeep of mirror.a", "Cannot compact it");
    Files.move(away, file);

    LakeTools.runPython(
        """
        import sys
        from pyiceberg.catalog.sql import SqlCatalog
        table = SqlCatalog("rowtide", uri=f"sqlite:///{sys.argv[1]}/catalog.db").load_table("mirror.b")
        earlier = [each for each in table.snapshots() if each.summary["total-records"] == "1"][-1]
        table.manage_snapshots().rollback_to_snapshot(earlier.snapshot_id).commit()
        """,
        lake().toString());
    awaitStatus(1, "gap", "rolled back");
    rowtide(0, "resnapshot", "--yes", "--streams=b");
    Wait.atMost(Duration.ofMinutes(2))
        .untilAsserted(() -> assertThat(rowtide(0, "status")).doesNotContain("Warning"));
    assertMirrored("a", "mirror.a", "id, n, note");
    assertMirrored("b", "mirror.b", "id, n, note");
  }

  @Test
  void fiftyShardsInFourTasksShareOneTable() throws IOException {
    inEveryShard(
        """
        CREATE SCHEMA s%1$d; CREATE TABLE s%1$d.stock (id int PRIMARY KEY, n int);
        INSERT INTO s%1$d.stock SELECT i, %1$d FROM generate_series(1, 100) i
        """);
    apply(
        """
        shard_column: store
        sink_settings: {tasks.max: 4, commit.interval.ms: 1000, snapshot.retention.ms: 20000}
        streams: {'*.stock': {mode: change-capture}}
        """);
    awaitUnion("id, n");
    inEveryShard(
        "UPDATE s%1$d.stock SET n = n + 1 WHERE id < 30; DELETE FROM s%1$d.stock WHERE id = 50");
    source.execute("TRUNCATE s7.stock");
    awaitUnion("id, n");
    inEveryShard(
        "ALTER TABLE s%1$d.stock ADD note text; INSERT INTO s%1$d.stock VALUES (101, 0, 'new')");
    awaitUnion("id, n, note");
    awaitStatus(0, "Every table is current");
    assertThat(rowtide(0, "status")).doesNotContain("Warning");
    rowtide(0, "verify");
  }

  private void apply(String rest) throws IOException {
    write("iceberg:" + lake(), rest);
    rowtide(0, "apply", "--inline-secrets");
  }

  private void inEveryShard(String statements) {
    IntStream.range(0, SHARDS).forEach(shard -> source.execute(statements.formatted(shard)));
  }

  private void awaitUnion(String columns) {
    String union =
        IntStream.range(0, SHARDS)
            .mapToObj(shard -> "SELECT 's%1$d' store, * FROM s%1$d.stock".formatted(shard))
            .collect(Collectors.joining(" UNION ALL ", "(", ") stores"));
    Wait.atMost(Duration.ofMinutes(3))
        .pollInterval(Duration.ofSeconds(3))
        .ignoreException(IllegalArgumentException.class)
        .untilAsserted(() -> assertMirrored(union, "mirror.stock", "store, " + columns));
  }
}
