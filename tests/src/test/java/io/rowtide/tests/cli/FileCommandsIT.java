package io.rowtide.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.LakeTools;
import io.rowtide.tests.fixture.S3Server;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The commands, from PostgreSQL to files. */
class FileCommandsIT extends LakeCase {

  @Test
  void exampleIsPlannedRunResumedAndVerified() throws Exception {
    source.execute(
        "CREATE SCHEMA shop",
        "CREATE TABLE shop.orders (id int PRIMARY KEY, n int, created_at timestamptz)",
        "INSERT INTO shop.orders SELECT n, n, '2026-01-15'::date + n FROM generate_series(1, 100) n",
        "CREATE TABLE shop.customers (id int PRIMARY KEY, name text)",
        "INSERT INTO shop.customers VALUES (1, 'Zoë, \"Z\"'), (2, 'Al')");
    writeExample("exports.yaml", "file://" + lake());

    assertThat(rowtide(0, "plan")).contains("FileSinkConnector").doesNotContain("fits as it is");
    assertThat(lake()).doesNotExist();
    assertThat(rowtide(0, "run", "--once")).contains("Caught up: 102 inserted");
    source.execute(
        "UPDATE shop.orders SET n = 0 WHERE id <= 2; DELETE FROM shop.customers WHERE id = 2");
    rowtide(0, "run", "--once");

    assertThat(duckDb("SELECT id || '|' || name FROM '%s/customers/*.csv.gz'"))
        .isEqualTo(sourceRows("shop.customers", "id, name"));
    assertThat(
            duckDb(
                "SELECT id || '|' || arg_max(n, _seq) FROM '%s/orders/*/*/*.parquet' GROUP BY id"))
        .containsExactlyInAnyOrderElementsOf(sourceRows("shop.orders", "id, n"));
    rowtide(0, "verify");
  }

  @Tag("long")
  @Test
  void secretOfS3StaysOutOfPlansLogsAndState() throws IOException {
    S3Server s3 = S3Server.shared();
    String bucket = s3.newBucket();
    create("a");
    variables.put("LAKE_SECRET", s3.secret());
    write(
        "{url: 's3://%s/exports', endpoint: '%s', region: %s, access_key_id: %s, secret_access_key: '${LAKE_SECRET}'}"
            .formatted(bucket, s3.endpoint(), s3.region(), s3.keyId()),
        "streams: {public.a: }");

    assertThat(rowtide(0, "plan")).contains("${env:ROWTIDE_S3_SECRET_ACCESS_KEY}");
    rowtide(0, "run", "--once");
    rowtide(0, "verify");

    assertThat(
            LakeTools.runPython(
                    """
                    import sys, pyarrow.fs, pyarrow.parquet
                    path, endpoint, region, key, secret = sys.argv[1:]
                    s3 = pyarrow.fs.S3FileSystem(endpoint_override=endpoint, region=region, access_key=key, secret_key=secret)
                    for row in pyarrow.parquet.read_table(path, filesystem=s3).to_pylist():
                        print(row["id"], row["note"], sep="|")
                    """,
                    bucket + "/exports/public/a/",
                    s3.endpoint(),
                    s3.region(),
                    s3.keyId(),
                    s3.secret())
                .lines())
        .isEqualTo(sourceRows("a", "id, note"));
    assertKeptSecret(s3.secret());
    assertThat(rowtide(2, "apply", "--connect=" + databases.worker().url()))
        .contains("holds a secret")
        .doesNotContain(s3.secret());
  }

  @Tag("long")
  @Test
  void onAClusterTheFilesAreWatchedSnapshottedAndReleased() throws Exception {
    variables.put("ROWTIDE_CONNECT", databases.worker().url().toString());
    create("a", "b");
    write(
        "file://" + lake(),
        "sink_settings: {commit.interval.ms: 1000}\nstreams: {public.*: {mode: change-capture}}");
    rowtide(0, "apply", "--inline-secrets");
    awaitStates(Map.of("a", "current", "b", "current"));

    source.execute("UPDATE a SET n = 2; DROP TABLE b");
    awaitStates(Map.of("a", "current", "b", "orphaned"));
    assertThat(rowtide(0, "release", "--yes")).contains("Released");
    rowtide(0, "resnapshot", "--yes");
    awaitStatus(0, "Every table is current");

    rowtide(0, "verify");
    assertThat(
            duckDb(
                "SELECT id || '|' || arg_max(n, _seq) FROM '%s/public/a/*.parquet' WHERE _op <> 'T' GROUP BY id"))
        .isEqualTo(sourceRows("a", "id, n"));
  }

  /** Takes a query of one column, with a place for the folder. */
  private List<String> duckDb(String query) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query.formatted(lake()))) {
      while (result.next()) {
        rows.add(result.getString(1));
      }
    }
    return rows;
  }
}
