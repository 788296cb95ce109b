package io.rowtide.tests.smt;

import static io.rowtide.tests.smt.Oracle.awaitEqual;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cluster.rest.ConnectorOffset;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.TopicRecord;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TransformsIT {
  private static final String LARGE = "repeat(md5('x'), 300)";

  @AutoClose private final Pipeline pipeline = new Pipeline();
  private final Database source = pipeline.source();
  private final String marker = "hush" + pipeline.prefix();

  @ParameterizedTest
  @EnumSource
  void mirrorIsTheSourceAsAllTheTransformsChangeIt(Side side) throws IOException {
    run(
        "CREATE EXTENSION pgcrypto",
        "CREATE TABLE people (\"E-Mail\" varchar(30) PRIMARY KEY, first text, last text, ssn char(20) NOT NULL, card varchar(20), born date, pin text, qty int DEFAULT 9, bio text)",
        "ALTER TABLE people ALTER bio SET STORAGE EXTERNAL",
        "CREATE TABLE orders (id int PRIMARY KEY, status text, total numeric(12,2), code text, note text)",
        "ALTER TABLE orders REPLICA IDENTITY FULL",
        "CREATE TABLE links (a int, b int, PRIMARY KEY (a, b))",
        "CREATE TABLE empty (id int PRIMARY KEY, pin text)",
        "INSERT INTO people SELECT '$' || n, ' zoë ', 'Ng', '$', '$-1234', 'infinity', '$', NULL, '$' || %s FROM generate_series(1, 3) n"
            .formatted(LARGE),
        "INSERT INTO orders VALUES (1, 'open', 1.5, '10', 'a'), (2, 'open', 2, '20', 'b'), (3, 'draft', 3, '$', '$'), (4, 'draft', 4, '$', '$')",
        "INSERT INTO links VALUES (1, 2), (3, 4)");
    side.transform(pipeline, "FilterRows", "rules", "orders: status != 'draft' && total > 0");
    side.transform(
        pipeline, "ComputeColumns", "rules", "people.name: first.trim().upper() + ' ' + last");
    side.transform(pipeline, "SelectColumns", "columns.exclude", "*.pin");
    side.transform(pipeline, "RenameColumns", "rules", "people.e-mail:login, links.a:c");
    side.transform(pipeline, "CastColumns", "rules", "*.id:text, orders.code:smallint");
    side.mask(
        pipeline,
        "*.login:hash, people.ssn:null, people.card:last(4), people.born:fixed(once), people.bio:hash");
    pipeline.start();
    awaitTransformed();

    run(
        "UPDATE people SET last = NULL WHERE \"E-Mail\" = '$1'",
        "UPDATE people SET \"E-Mail\" = '$9' WHERE \"E-Mail\" = '$2'",
        "DELETE FROM people WHERE \"E-Mail\" = '$3'",
        "INSERT INTO people (\"E-Mail\", ssn, qty) VALUES ('$4', '$', NULL)",
        "UPDATE orders SET status = 'draft', note = '$' WHERE id = 1",
        "UPDATE orders SET id = 20 WHERE id = 2",
        "UPDATE orders SET status = 'open', code = '30', note = 'c' WHERE id = 3",
        "DELETE FROM orders WHERE id = 4",
        "INSERT INTO orders VALUES (5, 'open', NULL, '$', '$'), (6, 'open', 6, NULL, NULL)",
        "TRUNCATE links",
        "INSERT INTO links VALUES (5, 6), (7, 8)",
        "DELETE FROM links WHERE a = 5");
    awaitTransformed();

    Database target = pipeline.target();
    assertThat(target.column("SELECT id FROM orders")).containsExactlyInAnyOrder("20", "3", "6");
    assertThat(target.column("SELECT DISTINCT state FROM _rowtide_ledger"))
        .containsExactly("streaming");
    assertThat(
            target.column(
                "SELECT column_name || ' ' || data_type FROM information_schema.columns WHERE column_name IN ('pin', 'code', 'id') AND table_name IN ('people', 'orders', 'empty')"))
        .containsExactlyInAnyOrder("id text", "id text", "code smallint");
    assertTombstonesRepeatTheirDeletes(pipeline.records("people"));
    Oracle.assertNowhere(pipeline, side, marker);
  }

  private void awaitTransformed() {
    awaitEqual(
        pipeline,
        "SELECT %s, upper(trim(first) COLLATE \"und-x-icu\") || ' ' || last, NULL, '****' || right(card, 4), CASE WHEN born IS NOT NULL THEN 'once' END, qty, %s FROM people"
            .formatted(Oracle.hash("\"E-Mail\"", Side.SECRET), Oracle.hash("bio", Side.SECRET)),
        "SELECT login, name, ssn, card, born, qty, bio FROM people");
    awaitEqual(
        pipeline,
        "SELECT * FROM orders WHERE status <> 'draft' AND total > 0",
        "SELECT id, status, total, code, note FROM orders");
    awaitEqual(pipeline, "SELECT * FROM links", "SELECT c, b FROM links");
    awaitEqual(pipeline, "SELECT id FROM empty", "SELECT id FROM empty");
  }

  private static void assertTombstonesRepeatTheirDeletes(List<TopicRecord> records) {
    assertThat(records.stream().filter(TopicRecord::isTombstone).map(TopicRecord::rawKey))
        .hasSize(2)
        .isEqualTo(
            records.stream()
                .filter(record -> record.op().equals("d"))
                .map(TopicRecord::rawKey)
                .toList());
  }

  @ParameterizedTest
  @EnumSource
  void renamingAMaskedColumnHoldsItsTableWhateverIsTolerated(Side side) throws IOException {
    run("CREATE TABLE t (id int PRIMARY KEY, ssn text)", "INSERT INTO t VALUES (1, '$')");
    side.mask(pipeline, "t.ssn:null");
    side.of(pipeline).set("errors.log.enable", true);
    pipeline.sinkConnector().set("errors.log.include.messages", true);
    pipeline.sinkConnector().set("errors.tolerance", "all");
    pipeline.start();
    awaitEqual(pipeline, "SELECT id FROM t", "SELECT id FROM t");

    run("ALTER TABLE t RENAME ssn TO tax", "INSERT INTO t VALUES (2, '$')");

    assertThat(side.of(pipeline).awaitHeldTables())
        .contains(side == Side.SOURCE ? "t.ssn was hidden" : "Mask names t.ssn", "tax");
    Oracle.assertNowhere(pipeline, side, marker);

    pipeline.target().execute("ALTER TABLE t RENAME ssn TO tax");
    side.mask(pipeline, side == Side.SOURCE ? "t.tax:null" : "*.ssn:null, *.tax:null");
    side.of(pipeline).start();
    awaitEqual(pipeline, "SELECT id, NULL FROM t", "SELECT id, tax FROM t");
  }

  @ParameterizedTest
  @EnumSource
  void aValueThatACastRefusesHoldsOnlyItsTable(Side side) {
    run(
        "CREATE TABLE t (id int PRIMARY KEY, n text)",
        "CREATE TABLE other (id int PRIMARY KEY)",
        "INSERT INTO t VALUES (1, '1')");
    side.transform(pipeline, "CastColumns", "rules", "t.n:integer");
    pipeline.start();
    awaitEqual(pipeline, "SELECT id, n FROM t", "SELECT id, n::text FROM t");

    run("INSERT INTO t VALUES (2, 'two'), (3, '3')");
    assertThat(side.of(pipeline).awaitHeldTables()).contains("public.t.n", "cannot hold exactly");
    run("INSERT INTO other VALUES (1)");
    awaitEqual(pipeline, "SELECT id FROM other", "SELECT id FROM other");
    awaitEqual(pipeline, "SELECT 1", "SELECT id FROM t WHERE id <= 2");

    if (side == Side.SOURCE) {
      run("UPDATE t SET n = '2' WHERE id = 2");
    } else {
      pipeline.target().execute("ALTER TABLE t ALTER n TYPE text");
      side.transform(pipeline, "CastColumns", "rules", "t.n:text");
      side.of(pipeline).start();
    }
    awaitEqual(pipeline, "SELECT id, n FROM t", "SELECT id, n::text FROM t");
  }

  @ParameterizedTest
  @EnumSource
  void aRuleThatNoLongerFitsHoldsOnlyItsTable(Side side) {
    run(
        "CREATE TABLE t (id int PRIMARY KEY, name text)",
        "CREATE TABLE other (id int PRIMARY KEY)",
        "INSERT INTO t VALUES (1, 'a')");
    side.transform(pipeline, "RenameColumns", "rules", "t.name:full_name");
    pipeline.start();
    awaitEqual(pipeline, "SELECT id, name FROM t", "SELECT id, full_name FROM t");

    run("ALTER TABLE t DROP name", "INSERT INTO t VALUES (2)");
    assertThat(side.of(pipeline).awaitHeldTables()).contains("RenameColumns names t.name");
    run("INSERT INTO other VALUES (1)");
    awaitEqual(pipeline, "SELECT id FROM other", "SELECT id FROM other");
  }

  @Test
  void aRecordThatATransformRefusesIsNoDeadLetter() throws IOException {
    run("CREATE TABLE t (id int PRIMARY KEY, n text)", "INSERT INTO t VALUES (1, '$')");
    Side.SINK.transform(pipeline, "CastColumns", "rules", "t.n:integer");
    pipeline
        .sinkConnector()
        .set("errors.tolerance", "all")
        .set("errors.deadletterqueue.topic.name", "dead-" + pipeline.prefix())
        .set("errors.deadletterqueue.topic.replication.factor", 1);

    assertThat(pipeline.start().awaitFailure()).contains("public.t.n", "cannot hold exactly");
    assertThat(pipeline.topics().names()).contains("dead-" + pipeline.prefix());
    Oracle.assertNowhere(pipeline, Side.SINK, marker);
  }

  @Test
  void aSinkThatMasksMayHaveNoDeadLetterQueue() {
    Side.SINK.mask(pipeline, "*.ssn:null");
    pipeline.sinkConnector().set("errors.deadletterqueue.topic.name", "dead");

    assertThat(pipeline.sinkConnector().validate())
        .containsOnlyKeys("errors.deadletterqueue.topic.name");
  }

  @Test
  void aSourceRefusesAMaskForAMisspeltTable() {
    run("CREATE TABLE users (id int PRIMARY KEY, ssn text)");
    Side.SOURCE.mask(pipeline, "usres.ssn:null");

    assertThat(pipeline.sourceConnector().validate())
        .containsOnlyKeys("transforms.Mask.rules", "columns.keep");
  }

  @Test
  void validationReportsRulesOnTheirKeys() {
    Side.SINK.transform(pipeline, "Mask", "rules", "email:hash", "secret", "${vault:mask}");
    Side.SINK.transform(pipeline, "FilterRows", "rules", "t: a = 1");

    assertThat(pipeline.sinkConnector().validate())
        .containsOnlyKeys(
            "transforms.Mask.rules", "transforms.Mask.secret", "transforms.FilterRows.rules");
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource
  void aFilterThatNeedsAValueLeftOutIsMendedByASnapshot(Side side) {
    run(
        "CREATE TABLE t (id int PRIMARY KEY, open boolean, body text)",
        "ALTER TABLE t ALTER body SET STORAGE EXTERNAL",
        "INSERT INTO t SELECT n, n = 1, %s FROM generate_series(1, 3) n".formatted(LARGE));
    side.transform(pipeline, "FilterRows", "rules", "t: open");
    pipeline.start();
    Runnable mirrored =
        () -> awaitEqual(pipeline, "SELECT id, body FROM t WHERE open", "SELECT id, body FROM t");
    mirrored.run();

    side.of(pipeline).expectHeldTables();
    run("UPDATE t SET open = true WHERE id = 2", "ALTER TABLE t REPLICA IDENTITY FULL");
    if (side == Side.SINK) {
      assertThat(pipeline.sinkConnector().awaitHeldTables()).contains("REPLICA IDENTITY FULL");
      pipeline.sinkConnector().stop();
      Map<String, Object> partition =
          Map.of("kafka_topic", pipeline.topic("t"), "kafka_partition", 0);
      pipeline
          .sinkConnector()
          .patchOffsets(
              new ConnectorOffset(partition, Map.of("kafka_offset", pipeline.records("t").size())));
      pipeline.sourceConnector().set("snapshot.version", "2").start();
      pipeline.sinkConnector().resume();
    }
    mirrored.run();
    run("UPDATE t SET open = NOT open");
    mirrored.run();
  }

  @Tag("long")
  @Test
  void softDeleteAndHistoryKeepNoRowThatNeverMatched() {
    for (String mode : List.of("soft_delete", "history")) {
      run(
          "CREATE TABLE %s (id int PRIMARY KEY, open boolean)".formatted(mode),
          "INSERT INTO %s VALUES (1, true), (2, false), (3, false)".formatted(mode));
      pipeline.sinkConnector().set("table.public.%s.write.mode".formatted(mode), mode);
    }
    Side.SINK.transform(pipeline, "FilterRows", "rules", "*: open");
    pipeline.start();
    awaitEqual(pipeline, "SELECT 1", "SELECT id FROM soft_delete");
    awaitEqual(pipeline, "SELECT 1", "SELECT id FROM history");

    run("UPDATE soft_delete SET open = id = 2", "UPDATE history SET open = id = 2");

    String known = "SELECT id, open FROM history WHERE id < 3";
    awaitEqual(pipeline, known, "SELECT id, NOT _deleted FROM soft_delete");
    awaitEqual(pipeline, known, "SELECT id, _current FROM history");
  }

  /** Each {@code $} stands for the marker. */
  private void run(String... statements) {
    for (String statement : statements) {
      source.execute(statement.replace("$", marker));
    }
  }
}
