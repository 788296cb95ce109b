package io.rowtide.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cluster.rest.ConnectorStatus;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Writers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Under {@code evolve}, the migrations of an ordinary release stop nothing and need nobody. */
class OrdinaryMigrationsIT {
  private static final int TABLES = 15;
  private static final int ROWS = 100;
  private static final String PARTITIONED = "t" + TABLES;

  @ParameterizedTest
  @MethodSource(Route.LOGS)
  @Tag("long")
  void fifteenTablesUnderWritesEndEqual(Route route) {
    Source engine = route.source();
    try (Pipeline pipeline = route.pipeline()) {
      Database source = pipeline.source();
      List<String> tables = new ArrayList<>();
      IntStream.rangeClosed(1, TABLES).forEach(number -> tables.add("t" + number));
      tables.forEach(table -> create(engine, source, table));
      pipeline.sinkConnector().set("drift.policy", "evolve");
      pipeline.patience(Duration.ofMinutes(2)).start();
      pipeline.awaitMirrored(tables.toArray(String[]::new));

      try (Writers writers =
          new Writers(
              source,
              2,
              Duration.ofMillis(5),
              random -> Writers.mixed("t" + (1 + random.nextInt(TABLES)), ROWS).apply(random))) {
        for (String statement : migrations(engine)) {
          source.execute(statement);
          writers.awaitMore(40);
          pipeline.requireNoFailure();
        }
      }

      tables.add("t_backup");
      pipeline.awaitMirrored(tables.toArray(String[]::new));
      assertThat(pipeline.target().number("SELECT count(note) FROM t4"))
          .as("old values of the dropped column")
          .isPositive();
      assertThat(List.of(pipeline.sourceConnector(), pipeline.sinkConnector()))
          .allMatch(each -> each.status().orElseThrow().is(ConnectorStatus.State.RUNNING));
    }
  }

  private static void create(Source engine, Database source, String table) {
    String create =
        "CREATE TABLE %s (id int PRIMARY KEY, n int, note varchar(25))".formatted(table);
    if (!table.equals(PARTITIONED)) {
      source.execute(create);
    } else if (engine == Source.POSTGRES) {
      source.execute(
          create + " PARTITION BY RANGE (id)",
          "CREATE SCHEMA parts",
          "CREATE TABLE parts.old PARTITION OF %s FOR VALUES FROM (0) TO (50)".formatted(table),
          "CREATE TABLE parts.new PARTITION OF %s FOR VALUES FROM (50) TO (1000)".formatted(table));
    } else {
      source.execute(
          create
              + " PARTITION BY RANGE (id) (PARTITION old VALUES LESS THAN (50), PARTITION new VALUES LESS THAN (1000))");
    }
    List<String> rows =
        IntStream.range(0, ROWS).mapToObj("(%1$d, %1$d, 'note %1$d')"::formatted).toList();
    source.execute("INSERT INTO %s VALUES %s".formatted(table, String.join(", ", rows)));
  }

  /** Each change of a type is followed by a value that only the new type holds. */
  private static List<String> migrations(Source engine) {
    boolean postgres = engine == Source.POSTGRES;
    return List.of(
        postgres
            ? "ALTER TABLE t1 ALTER note TYPE varchar(100)"
            : "ALTER TABLE t1 MODIFY note varchar(100)",
        "INSERT INTO t1 VALUES (-10, 0, repeat('x', 100))",
        postgres
            ? "ALTER TABLE t2 ALTER id TYPE bigint, ALTER n TYPE bigint"
            : "ALTER TABLE t2 MODIFY id bigint NOT NULL, MODIFY n bigint",
        "INSERT INTO t2 VALUES (5000000000, 6000000000, 'large')",
        engine.renameColumn("t3", "note", "remark"),
        "ALTER TABLE t4 DROP COLUMN note",
        "ALTER TABLE t5 ADD tier int DEFAULT 4",
        "CREATE TABLE t_backup AS SELECT n, note FROM t6",
        "INSERT INTO t_backup VALUES (1, 'twice'), (1, 'twice')",
        postgres
            ? "DROP TABLE parts.old"
            : "ALTER TABLE %s DROP PARTITION old".formatted(PARTITIONED));
  }
}
