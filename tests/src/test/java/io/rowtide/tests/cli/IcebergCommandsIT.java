package io.rowtide.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.LakeTools;
import io.rowtide.tests.fixture.S3Server;
import io.rowtide.tests.fixture.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The commands, from PostgreSQL to Iceberg. */
class IcebergCommandsIT extends LakeCase {
  private static final String ALL = "streams: {public.*: {mode: change-capture}}";
  private static final String COLUMNS = "id, n, note";

  @Test
  void exampleIsPlannedRunResumedAndVerified() throws IOException {
    source.execute(
        "CREATE SCHEMA shop",
        "CREATE TABLE shop.orders (id int PRIMARY KEY, n int, note text, created_at timestamptz)",
        "INSERT INTO shop.orders SELECT n, n, 'née', '2026-01-15'::date + n FROM generate_series(1, 100) n");
    writeExample("lake.yaml", "iceberg:" + lake());

    assertThat(rowtide(0, "plan")).contains("IcebergSinkConnector", "CREATE TABLE", "created_at)");
    assertThat(lake()).doesNotExist();
    assertThat(rowtide(0, "run", "--once")).contains("Caught up: 100 inserted");
    source.execute(
        "UPDATE shop.orders SET note = NULL, created_at = now() WHERE id <= 2",
        "DELETE FROM shop.orders WHERE id = 3");
    assertThat(rowtide(1, "verify", "--wait=0")).contains("extra      id=3", "different  id=1");
    assertThat(rowtide(0, "run", "--once")).contains("0 inserted, 2 updated, 1 deleted");

    assertThat(rowtide(0, "verify")).contains("shop.orders -> shop.orders: equal, 99 rows");
    assertMirrored("shop.orders", "shop.orders", COLUMNS);
    assertThat(state().resolve("index")).isNotEmptyDirectory();
    assertThat(rowtide(0, "teardown", "--yes")).contains("the slot");
    assertThat(state()).doesNotExist();
  }

  @Tag("long")
  @Test
  void heldTableIsResolvedAndAnOrphanReleased() throws IOException {
    create("a", "b");
    write("iceberg:" + lake(), ALL);
    rowtide(0, "run", "--once");
    source.execute("ALTER TABLE a RENAME n TO m; INSERT INTO a VALUES (2, 2, 'two')");

    assertThat(rowtide(1, "run", "--once")).contains("Holding public.a", "RENAME COLUMN");
    assertThat(rowtide(0, "resolve", "--yes", "--remedy=1"))
        .contains("Ran the SQL for public.a on iceberg:" + lake(), "it has gone on");
    assertMirrored("a", "mirror.a", "id, m, note");

    source.execute("DROP TABLE b");
    assertThat(rowtide(3, "verify")).contains("lost its source table");
    assertThat(rowtide(0, "release", "--yes")).contains("Released mirror.b.");
    rowtide(0, "run", "--once");
    rowtide(0, "verify");
  }

  @Tag("long")
  @Test
  void damageIsRepairedAndANewMaskRewritesTheRows() throws IOException {
    create("a");
    source.execute("INSERT INTO a VALUES (2, 2, 'two')");
    write("iceberg:" + lake(), ALL);
    rowtide(0, "run", "--once");
    LakeTools.runPython(
        """
        import sys
        from pyiceberg.catalog.sql import SqlCatalog
        SqlCatalog("rowtide", uri=f"sqlite:///{sys.argv[1]}/catalog.db").load_table("mirror.a").delete("id = 2")
        """,
        lake().toString());

    assertThat(rowtide(1, "verify", "--wait=0")).contains("missing    id=2");
    rowtide(0, "resnapshot", "--yes");
    assertMirrored("a", "mirror.a", COLUMNS);

    write("iceberg:" + lake(), ALL.replace("}}", ", masks: {note: fixed(x)}}}"));
    rowtide(0, "rewrite", "--yes");
    rowtide(0, "verify");
    assertMirrored("(SELECT id, 'x' note FROM a) masked", "mirror.a", "id, note");
  }

  @Tag("long")
  @Test
  void secretOfS3StaysOutOfPlansLogsAndState() throws IOException {
    S3Server s3 = S3Server.shared();
    create("a");
    Files.createDirectories(lake());
    variables.put("LAKE_SECRET", "wrong-and-hushed");
    write(
        """

          warehouse: s3://%s/lake
          uri: jdbc:sqlite:%s/catalog.db
          s3.endpoint: %s
          s3.path-style-access: true
          client.region: %s
          s3.access-key-id: %s
          s3.secret-access-key: ${LAKE_SECRET}\
        """
            .formatted(s3.newBucket(), lake(), s3.endpoint(), s3.region(), s3.keyId()),
        ALL);

    assertThat(rowtide(2, "plan")).contains("Cannot write").doesNotContain("wrong-and-hushed");
    variables.put("LAKE_SECRET", s3.secret());
    assertThat(rowtide(0, "plan")).contains("${env:ROWTIDE_ICEBERG_CATALOG_S3_SECRET_ACCESS_KEY}");
    rowtide(0, "run", "--once");
    rowtide(0, "verify");
    readersProperties.putAll(
        Map.of(
            "s3.endpoint",
            s3.endpoint(),
            "s3.region",
            s3.region(),
            "s3.access-key-id",
            s3.keyId(),
            "s3.secret-access-key",
            s3.secret()));
    assertMirrored("a", "mirror.a", COLUMNS);
    assertKeptSecret(s3.secret());
  }

  @Tag("long")
  @Test
  void onAClusterAChangeThatWaitsForItsCommitIsNeitherStaleNorADifference() throws IOException {
    variables.put("ROWTIDE_CONNECT", databases.worker().url().toString());
    create("a");
    source.execute("CREATE TABLE p (id int PRIMARY KEY); INSERT INTO p VALUES (1)");
    write(
        "iceberg:" + lake(),
        """
        sink_settings: {commit.interval.ms: 12000}
        streams: {public.a: {mode: change-capture}, public.p: {mode: compare, schedule: 1s}}
        """);
    rowtide(0, "apply", "--inline-secrets");
    awaitStates(Map.of("a", "current", "p", "current"));

    source.execute("INSERT INTO a VALUES (2, 2, 'two')");
    assertThat(rowtide(0, "verify", "--wait=1", "--streams=a")).contains("equal, 2 rows");
    source.execute("INSERT INTO a VALUES (3, 3, 'three')");
    assertThat(rowtide(0, "verify", "--wait=1", "--streams=a")).contains("equal, 3 rows");

    source.execute("INSERT INTO p VALUES (2)");
    rowtide(0, "verify", "--wait=2", "--streams=p");
    source.execute("INSERT INTO p VALUES (3)");
    Wait.atMost(Duration.ofSeconds(10))
        .untilAsserted(
            () -> assertThat(rowtide(0, "status")).contains("Waiting for the sink's next commit."));
    assertMirrored("p", "mirror.p", "id");

    rowtide(0, "pause");
    awaitStatus(1, "It is paused");
    rowtide(0, "resume");
    rowtide(0, "resnapshot", "--yes");
    awaitStatus(0, "Every table is current");
    assertMirrored("a", "mirror.a", COLUMNS);
  }
}
