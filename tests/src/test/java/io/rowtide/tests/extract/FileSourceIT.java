package io.rowtide.tests.extract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cli.server.ConnectWorker;
import io.rowtide.cli.server.KafkaOptions;
import io.rowtide.cluster.verify.VerificationResult;
import io.rowtide.core.settings.AllowedFolders;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.Session;
import io.rowtide.tests.fixture.Table;
import io.rowtide.tests.fixture.Wait;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.PGConnection;

/** A stock worker loads what PostgreSQL has exported, and PostgreSQL judges. */
class FileSourceIT {
  @AutoClose private Pipeline pipeline;
  private Path inbox;

  private void prepare(ConnectWorker worker) throws IOException {
    // Verifying reads the files from this process.
    AllowedFolders.lift();
    pipeline = new Pipeline(worker);
    inbox = Files.createDirectories(Servers.inbox().resolve(pipeline.prefix()));
    pipeline
        .source()
        .execute(
            "CREATE TABLE orders (id bigint PRIMARY KEY, zip text, price numeric, placed timestamp, note text)",
            "INSERT INTO orders SELECT n, lpad(n::text, 7, '0'), n * 1.10, '2025-01-01'::timestamp + n * interval '1.5 s', nullif(repeat(E'a,\"b\"\\n', n % 3), E'a,\"b\"\\n') FROM generate_series(1, 100) n");
    pipeline.source().connectionConfig().keySet().forEach(pipeline.sourceConnector()::unset);
    pipeline
        .sourceConnector()
        .set(
            Map.of(
                "connector.class", "io.rowtide.lake.FileSourceConnector",
                "connection.url", inbox.toString(),
                "tables", "public.orders",
                "source.path", "*.csv",
                "key.columns", "id",
                "poll.interval.ms", "100",
                "file.settle.ms", "0"));
  }

  private byte[] csv(String query) throws Exception {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (Session session = pipeline.source().open()) {
      session
          .connection()
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyOut("COPY (%s) TO STDOUT (FORMAT csv, HEADER)".formatted(query), bytes);
    }
    return bytes.toByteArray();
  }

  private void export(String name, String query) throws Exception {
    Files.move(
        Files.write(inbox.resolve(name + ".tmp"), csv(query)),
        inbox.resolve(name),
        StandardCopyOption.ATOMIC_MOVE);
  }

  private long lastSeq() {
    return pipeline.target().number("SELECT max(_seq) FROM orders");
  }

  @Test
  void aNewExportSendsOnlyItsDifferences() throws Exception {
    prepare(Servers.worker());
    export("a.csv", "TABLE orders");
    pipeline.start().awaitMirrored("orders");
    long loaded = lastSeq();

    pipeline
        .source()
        .execute("UPDATE orders SET note = 'new' WHERE id = 1", "DELETE FROM orders WHERE id = 2");
    export(
        "a.csv", "SELECT note, placed AS \"Placed\", price, zip, id FROM orders ORDER BY id DESC");
    pipeline.awaitMirrored("orders");
    assertThat(pipeline.target().column("SELECT id FROM orders WHERE _seq > ?", loaded))
        .containsExactly("1");

    // A column stays text once it has been, across a restart too.
    pipeline
        .source()
        .execute("UPDATE orders SET zip = id", "ALTER TABLE orders ADD paid boolean DEFAULT true");
    pipeline.sourceConnector().restart();
    export("a.csv", "TABLE orders");
    pipeline.awaitMirrored("orders");
    assertThat(pipeline.verify(Duration.ofSeconds(5)))
        .singleElement()
        .matches(VerificationResult::isEqual);

    pipeline.sourceConnector().expectHeldTables();
    Files.writeString(inbox.resolve("a.csv"), "");
    assertThat(pipeline.sourceConnector().awaitHeldTables()).contains("a.csv is empty");
    assertThat(pipeline.differences(Table.named("orders"))).isEmpty();
    pipeline.source().execute("DELETE FROM orders WHERE id > 50");
    export("a.csv", "TABLE orders");
    pipeline.awaitMirrored("orders");
  }

  @Test
  void aValueThatNoLongerFitsIsDrift() throws Exception {
    prepare(Servers.worker());
    export("a.csv", "TABLE orders");
    pipeline.start().awaitMirrored("orders");
    pipeline.sinkConnector().expectHeldTables();
    export(
        "a.csv",
        "SELECT id, zip, CASE id WHEN 7 THEN 'n/a' ELSE price::text END price, placed, note FROM orders");
    String trace = pipeline.sinkConnector().awaitHeldTables();
    assertThat(trace).contains("price");
    assertThat(pipeline.differences(Table.named("orders"))).isEmpty();
    pipeline.target().runSqlOf(trace);
    pipeline.awaitAsserted(
        () ->
            assertThat(pipeline.target().value("SELECT price FROM orders WHERE id = 7"))
                .isEqualTo("n/a"));
  }

  @Test
  void incrementalModeKeepsTheRowsOfFilesThatAreTakenAway() throws Exception {
    prepare(Servers.worker());
    pipeline.sourceConnector().set("mode", "incremental").set("index.dir", inbox.resolve("_index"));
    export("1.csv", "SELECT * FROM orders WHERE id <= 60");
    pipeline.start();
    export("2.csv", "SELECT * FROM orders WHERE id > 50");
    pipeline.awaitMirrored("orders");
    assertThat(
            pipeline
                .target()
                .column("SELECT _source_file || ' ' || count(*) FROM orders GROUP BY _source_file"))
        .containsExactlyInAnyOrder("1.csv 50", "2.csv 50");
    long loaded = lastSeq();

    // With no file and no index, there is no snapshot: an empty one would hide a gap.
    pipeline.sourceConnector().stop();
    FileUtils.cleanDirectory(inbox.toFile());
    long snapshots = pipeline.target().number("SELECT generation FROM _rowtide_ledger");
    pipeline.sourceConnector().resume();

    pipeline.source().execute("UPDATE orders SET note = 'new' WHERE id = 3");
    export("3.csv", "SELECT * FROM orders WHERE id = 3");
    pipeline.awaitMirrored("orders");
    assertThat(pipeline.target().column("SELECT id FROM orders WHERE _seq > ?", loaded))
        .containsExactly("3");
    assertThat(pipeline.target().number("SELECT generation FROM _rowtide_ledger"))
        .isEqualTo(snapshots);
    assertThat(pipeline.verify(Duration.ofSeconds(5)))
        .extracting(VerificationResult::verdict)
        .containsExactly(VerificationResult.Verdict.PARTIAL);
  }

  @Test
  @Tag("long")
  void anOldFileNeverUndoesANewerOne() throws Exception {
    prepare(Servers.worker());
    pipeline.sourceConnector().set("mode", "incremental").set("index.dir", inbox.resolve("_index"));
    pipeline.sourceConnector().set("columns.optional", "paid");
    export("base.csv", "TABLE orders");
    Files.setLastModifiedTime(inbox.resolve("base.csv"), FileTime.fromMillis(500));
    byte[] late = csv("SELECT * FROM orders WHERE id = 1");
    pipeline.start().awaitMirrored("orders");
    pipeline.source().execute("UPDATE orders SET note = 'new' WHERE id = 1");
    export("1.csv", "SELECT * FROM orders WHERE id = 1");
    pipeline.awaitMirrored("orders");

    // A file comes late, with the time at which it was written.
    Path staged =
        Files.setLastModifiedTime(
            Files.write(inbox.resolve("late.tmp"), late), FileTime.fromMillis(1000));
    Files.move(staged, inbox.resolve("late.csv"));
    pipeline.source().execute("UPDATE orders SET note = 'new' WHERE id = 2");
    export("2.csv", "SELECT * FROM orders WHERE id = 2");
    pipeline.awaitMirrored("orders");

    // The newer files are taken away, the index is lost, and the next file brings a column.
    pipeline.sourceConnector().stop();
    FileUtils.deleteDirectory(inbox.resolve("_index").toFile());
    Files.delete(inbox.resolve("1.csv"));
    Files.delete(inbox.resolve("2.csv"));
    pipeline
        .source()
        .execute("ALTER TABLE orders ADD paid text", "UPDATE orders SET paid = 'y' WHERE id = 3");
    export("3.csv", "SELECT * FROM orders WHERE id = 3");
    pipeline.sourceConnector().resume();
    pipeline.awaitMirrored("orders");

    // Nor does a hold bring the old rows back, or a file that is older still.
    pipeline.sourceConnector().expectHeldTables();
    Files.writeString(inbox.resolve("bad.csv"), "id,zip\n1\n");
    assertThat(pipeline.sourceConnector().awaitHeldTables()).contains("bad.csv");
    Files.delete(inbox.resolve("bad.csv"));

    pipeline.source().execute("INSERT INTO orders (id) VALUES (101)");
    Files.write(staged, csv("SELECT * FROM orders WHERE id = 101"));
    Files.move(
        Files.setLastModifiedTime(staged, FileTime.fromMillis(0)), inbox.resolve("oldest.csv"));
    pipeline.awaitMirrored("orders");

    // A re-snapshot loads the files that are there.
    pipeline.target().execute("DELETE FROM orders WHERE id > 90");
    pipeline.sourceConnector().patch("snapshot.version", "2");
    pipeline.awaitAsserted(
        () -> assertThat(pipeline.target().number("SELECT count(*) FROM orders")).isEqualTo(101));
  }

  @Test
  @Tag("long")
  void aFileThatLacksAColumnStaysHeldWhenItIsAlone() throws Exception {
    prepare(Servers.worker());
    pipeline.sourceConnector().set("mode", "incremental").expectHeldTables();
    export("1.csv", "TABLE orders");
    pipeline.start().awaitMirrored("orders");
    Files.delete(inbox.resolve("1.csv"));
    export("2.csv", "SELECT id, zip, price, placed FROM orders");
    // Only the second try, which has no bookmarks, names no line.
    pipeline.awaitAsserted(
        () ->
            assertThat(pipeline.sourceConnector().awaitHeldTables())
                .contains("in 2.csv, there is no column note"));
    assertThat(pipeline.differences(Table.named("orders"))).isEmpty();
    Files.delete(inbox.resolve("2.csv"));
    pipeline.source().execute("UPDATE orders SET note = 'new' WHERE id = 3");
    export("3.csv", "SELECT * FROM orders WHERE id = 3");
    pipeline.awaitMirrored("orders");
  }

  @Test
  @Tag("long")
  void aKeylessLoadTakesItsTypesFromEveryRecord() throws Exception {
    prepare(Servers.worker());
    pipeline
        .sourceConnector()
        .set("mode", "incremental")
        .set("keyless", "append")
        .unset("key.columns");
    Files.writeString(inbox.resolve("a.csv"), "v\n" + "1\n".repeat(10_000) + "n/a\n");
    pipeline.start();
    pipeline.awaitAsserted(
        () ->
            assertThat(pipeline.target().number("SELECT count(*) FROM orders")).isEqualTo(10_001));
  }

  @Test
  void aFileThatIsStillBeingWrittenIsNotLoadedByHalves() throws Exception {
    prepare(Servers.worker());
    pipeline.sourceConnector().set("file.settle.ms", 2000).unset("key.columns");
    pipeline.source().execute("UPDATE orders SET note = 'a'");
    List<String> lines = new String(csv("TABLE orders"), UTF_8).lines().toList();
    Path file = Files.write(inbox.resolve("a.csv"), lines.subList(0, 2));
    Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    pipeline.start();
    pipeline.await(
        "the first export", () -> pipeline.target().number("SELECT count(*) FROM orders") == 1);
    Iterator<String> rest = lines.subList(2, lines.size()).iterator();
    Set<Long> counts = new TreeSet<>();
    Wait.atMost(Duration.ofSeconds(60))
        .pollInterval(Duration.ofMillis(30))
        .until(
            () -> {
              if (rest.hasNext()) {
                Files.writeString(file, rest.next() + "\n", StandardOpenOption.APPEND);
              }
              counts.add(pipeline.target().number("SELECT count(*) FROM orders"));
              return counts.contains(100L);
            });
    assertThat(counts).containsExactly(1L, 100L);
  }

  @Test
  void aWorkerReadsOnlyBeneathItsAllowedFolders(@TempDir Path outside) throws Exception {
    prepare(Servers.worker());
    Files.createSymbolicLink(
        inbox.resolve("a.csv"), Files.writeString(outside.resolve("a.csv"), "id,hush\n1,2\n"));
    assertThat(pipeline.sourceConnector().validate().toString())
        .contains("a.csv is a link")
        .doesNotContain("hush");
    for (Path folder :
        List.of(
            outside,
            inbox.resolve(inbox.relativize(outside)),
            Files.createSymbolicLink(inbox.resolve("link"), outside))) {
      assertThat(
              pipeline
                  .sourceConnector()
                  .set("connection.url", folder)
                  .validate()
                  .get("connection.url"))
          .singleElement()
          .asString()
          .contains("ROWTIDE_ALLOWED_FOLDERS");
    }
  }

  @Test
  @Tag("long")
  void aKillInMidFileLosesNothing() throws Exception {
    try (ConnectWorker worker = Servers.privateWorker(KafkaOptions::withLake)) {
      prepare(worker);
      pipeline
          .source()
          .execute(
              "INSERT INTO orders SELECT n, '0', n, '2025-01-01', md5(n::text) FROM generate_series(101, 150000) n");
      export("a.csv", "TABLE orders");
      pipeline.patience(Duration.ofMinutes(3)).start();
      pipeline.await(
          "some rows", () -> pipeline.target().number("SELECT count(*) FROM orders") > 0);
      worker.kill();
      assertThat(pipeline.target().number("SELECT count(*) FROM orders")).isLessThan(150_000);
      worker.start();
      pipeline.awaitMirrored("orders");

      // The next kill is in mid-comparison, and the file then goes back to some of its old values.
      export("a.csv", "SELECT id, zip, price, placed, 'passing' note FROM orders");
      pipeline.await(
          "some changes",
          () -> pipeline.target().number("SELECT count(*) FROM orders WHERE note = 'passing'") > 0);
      worker.kill();
      pipeline.source().execute("DELETE FROM orders WHERE id % 10 = 0");
      export("a.csv", "TABLE orders");
      worker.start();
      pipeline.awaitMirrored("orders");
      pipeline.close();
      pipeline = null;
    }
  }
}
