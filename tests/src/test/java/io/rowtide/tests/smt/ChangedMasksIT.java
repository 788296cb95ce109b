package io.rowtide.tests.smt;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cli.server.ConnectWorker;
import io.rowtide.cluster.verify.VerificationResult;
import io.rowtide.tests.cli.Outcome;
import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.MirrorTarget;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.Target;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.kafka.common.config.provider.EnvVarConfigProvider;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Masks and exclusions that are added to mirrors which already have rows. */
class ChangedMasksIT {
  private static final String MARKER = "m4rker";
  private static final List<String> MODES = List.of("mirror", "soft_delete", "history", "append");

  @AutoClose private Pipeline pipeline;

  static List<MirrorTarget> otherTargets() {
    return MirrorTarget.besideLakes(Target.values()).stream()
        .filter(target -> target != Target.POSTGRES)
        .toList();
  }

  @ParameterizedTest
  @EnumSource(Side.class)
  void oneCommandLeavesNoOldValueInAnyMode(Side side) {
    hideInEveryMode(side, Servers.postgres());
  }

  @Tag("long")
  @ParameterizedTest
  @MethodSource("otherTargets")
  void itDoesOnEveryTarget(MirrorTarget target) {
    hideInEveryMode(Side.SINK, target.engine());
  }

  private void hideInEveryMode(Side side, Engine target) {
    pipeline = new Pipeline(Servers.postgres(), target);
    List<String> tables = MODES.stream().map("t_"::concat).toList();
    for (String mode : MODES) {
      run(
          "CREATE TABLE t_%s (id int PRIMARY KEY, email text)".formatted(mode),
          "INSERT INTO t_%s SELECT n, '%s' || n FROM generate_series(1, 3) n"
              .formatted(mode, MARKER));
      pipeline.sinkConnector().set("table.public.t_%s.write.mode".formatted(mode), mode);
    }
    run("CREATE TABLE other (id int PRIMARY KEY)", "INSERT INTO other VALUES (1)");
    pipeline.start();
    awaitRows("SELECT sum(inserted) FROM _rowtide_ledger", "13");
    tables.forEach(
        table ->
            run(
                "UPDATE %s SET email = '%s3' WHERE id = 1".formatted(table, MARKER),
                "DELETE FROM %s WHERE id = 2".formatted(table)));
    awaitRows("SELECT sum(deleted) FROM _rowtide_ledger", "4");

    side.mask(pipeline, "*.email:hash");
    side.of(pipeline).start();

    // A source's snapshot is all that the mode mirror needs.
    awaitRows(
        "SELECT state FROM _rowtide_ledger ORDER BY mirror",
        "streaming",
        "rewrite_due",
        "rewrite_due",
        side == Side.SINK ? "rewrite_due" : "streaming",
        "rewrite_due");
    assertThat(pipeline.verify(Duration.ZERO))
        .filteredOn(finding -> finding.table().name().equals("t_history"))
        .singleElement()
        .matches(finding -> !finding.isEqual() && finding.problem().contains("rowtide rewrite"));

    assertThat(rewrite(0))
        .contains("t_history: rewrote the older values of email")
        .doesNotContain("other");

    Runnable rewritten =
        () -> {
          awaitRows("SELECT DISTINCT state FROM _rowtide_ledger", "streaming");
          tables.forEach(table -> assertThat(dump(table)).doesNotContain(MARKER));
          assertThat(rows("SELECT email FROM t_history WHERE id = 1 ORDER BY _seq"))
              .startsWith(hash(MARKER + 1), hash(MARKER + 3))
              .endsWith(hash(MARKER + 3));
          assertThat(rows("SELECT email FROM t_soft_delete ORDER BY id"))
              .containsExactly(hash(MARKER + 3), hash(MARKER + 2), hash(MARKER + 3));
          assertThat(rows("SELECT DISTINCT email FROM t_append WHERE id = 3"))
              .containsExactly(hash(MARKER + 3));
        };
    rewritten.run();
    // As an interrupted run leaves it.
    pipeline.sinkConnector().stop();
    assertThat(rewrite(0)).contains("No mirror needs a rewrite");
    rewritten.run();
    assertThat(pipeline.verify(Duration.ZERO)).allMatch(VerificationResult::isEqual);
  }

  @Test
  void keysNarrowColumnsExclusionsAndRescuedValuesAreRewrittenToo() {
    keysAndColumns(Servers.postgres());
  }

  @Tag("long")
  @ParameterizedTest
  @MethodSource("otherTargets")
  void thoseAreOnOtherTargets(MirrorTarget target) {
    keysAndColumns(target.engine());
  }

  private void keysAndColumns(Engine target) {
    pipeline = new Pipeline(Servers.postgres(), target);
    run(
        "CREATE TABLE t (login varchar(20) PRIMARY KEY, pin int, ssn text, note text)",
        "INSERT INTO t VALUES ('%1$s-a', 7654321, '%1$s', 'a'), ('%1$s-b', 7654321, '%1$s', 'b')"
            .formatted(MARKER));
    pipeline.sinkConnector().set("write.mode", "history").set("drift.policy", "rescue");
    pipeline.start();
    awaitRows("SELECT inserted FROM _rowtide_ledger", "2");
    run(
        "ALTER TABLE t ADD phone text, ADD card text",
        "UPDATE t SET phone = '%1$s \"1\"', card = '%1$s'".formatted(MARKER),
        "DELETE FROM t WHERE note = 'b'");
    awaitRows("SELECT deleted FROM _rowtide_ledger", "1");

    pipeline.sinkConnector().stop();
    pipeline.sourceConnector().set("columns.exclude", "ssn, card");
    Side.SOURCE.mask(pipeline, "t.login:hash, t.pin:last(2), t.phone:hash");
    pipeline.sourceConnector().start();
    pipeline.sinkConnector().resume();
    assertThat(pipeline.sinkConnector().awaitFailure())
        .contains("rowtide rewrite")
        .doesNotContain("another name");

    rewrite(0);

    awaitRows("SELECT state FROM _rowtide_ledger", "streaming");
    assertThat(dump("t")).doesNotContain(MARKER, "7654321").contains("****21");
    assertThat(rows("SELECT DISTINCT login FROM t WHERE note = 'a'"))
        .containsExactly(hash(MARKER + "-a"));
    assertThat(rows("SELECT _rescued FROM t WHERE note = 'b' AND _rescued IS NOT NULL"))
        .singleElement()
        .asString()
        .contains(hash(MARKER + " \"1\""));
  }

  @Tag("long")
  @Test
  void withoutTheSecretOldValuesAreErasedOnlyWhenAsked() {
    try (ConnectWorker worker =
        Servers.privateWorker(
            options ->
                options
                    .set("config.providers", "env")
                    .set("config.providers.env.class", EnvVarConfigProvider.class.getName())
                    .environment("ONLY_HERE", Side.SECRET))) {
      pipeline = new Pipeline(worker);
      run(
          "CREATE TABLE t (id int PRIMARY KEY, email text)",
          "INSERT INTO t VALUES (1, '%s')".formatted(MARKER));
      pipeline.sinkConnector().set("write.mode", "history");
      pipeline.start();
      awaitRows("SELECT inserted FROM _rowtide_ledger", "1");
      Side.SOURCE.transform(
          pipeline, "Mask", "rules", "*.email:hash", "secret", "${env:ONLY_HERE}");
      pipeline.sourceConnector().start();
      awaitRows("SELECT state FROM _rowtide_ledger", "rewrite_due");

      assertThat(rewrite(2)).contains("--erase");
      assertThat(dump("t")).contains(MARKER);
      rewrite(0, "--erase");
      awaitRows("SELECT state FROM _rowtide_ledger", "streaming");
      assertThat(rows("SELECT email FROM t ORDER BY _seq")).containsExactly(null, hash(MARKER));
    }
  }

  @Test
  void aLedgerThatKnowsNoTransformsAdoptsThePresentOnes() {
    pipeline = new Pipeline();
    run("CREATE TABLE t (id int PRIMARY KEY, email text)", "INSERT INTO t VALUES (1, 'a')");
    Side.SINK.mask(pipeline, "*.email:hash");
    pipeline.sinkConnector().set("write.mode", "history");
    pipeline.start();
    awaitRows("SELECT inserted FROM _rowtide_ledger", "1");
    pipeline.sinkConnector().stop();
    pipeline
        .target()
        .execute("UPDATE _rowtide_ledger SET transforms = NULL, hidden_columns = NULL");

    pipeline.sinkConnector().resume();
    run("UPDATE t SET email = 'b'");

    awaitRows(
        "SELECT updated FROM _rowtide_ledger WHERE state = 'streaming' AND transforms <> '' AND hidden_columns <> ''",
        "1");
  }

  @ParameterizedTest
  @CsvSource({"Mask, auto_add", "Mask, rescue", "SelectColumns, auto_add"})
  void aRenamedColumnStaysOutUntilItHasARule(String transform, String policy) {
    pipeline = new Pipeline();
    run(
        "CREATE TABLE t (id int PRIMARY KEY, email text)",
        "INSERT INTO t VALUES (1, '%s')".formatted(MARKER));
    Consumer<String> hide =
        column -> {
          if (transform.equals("Mask")) {
            Side.SINK.mask(pipeline, "*.email:hash, *.%s:hash".formatted(column));
          } else {
            Side.SINK.transform(pipeline, transform, "columns.exclude", "*.email, *." + column);
          }
        };
    hide.accept("phone");
    pipeline.sinkConnector().set("drift.policy", policy);
    pipeline.start();
    awaitRows("SELECT inserted FROM _rowtide_ledger", "1");

    run(
        "ALTER TABLE t RENAME email TO contact",
        "INSERT INTO t VALUES (2, '%s')".formatted(MARKER));
    assertThat(pipeline.sinkConnector().awaitFailure())
        .contains("email of public.t was hidden", "t.contact")
        .doesNotContain("ALTER TABLE");
    if (transform.equals("Mask")) {
      pipeline.target().execute("ALTER TABLE t RENAME email TO contact");
    }
    pipeline.sinkConnector().restart();
    assertThat(pipeline.sinkConnector().awaitFailure()).contains("was hidden");

    hide.accept("contact");
    pipeline.sinkConnector().start();
    awaitRows("SELECT count(*) FROM t", "2");
    awaitRows("SELECT state FROM _rowtide_ledger", "streaming");
    assertThat(dump("t")).doesNotContain(MARKER);
  }

  @Test
  void hashesThatAnEarlierSourceSentAreNotHashedAgain() {
    pipeline = new Pipeline();
    run(
        "CREATE TABLE t (id int PRIMARY KEY, email text, n int)",
        "INSERT INTO t VALUES (1, 'a', 1)");
    Side.SOURCE.mask(pipeline, "*.email:hash");
    pipeline
        .sourceConnector()
        .set("transforms", "Mask,old")
        .set("transforms.old.type", "org.apache.kafka.connect.transforms.DropHeaders")
        .set("transforms.old.headers", "rowtide.hidden");
    pipeline.sinkConnector().set("write.mode", "history");
    pipeline.start();
    awaitRows("SELECT inserted FROM _rowtide_ledger", "1");

    pipeline.sourceConnector().set("transforms.old.headers", "none").start();
    run("UPDATE t SET n = 2");
    awaitRows(
        "SELECT state FROM _rowtide_ledger WHERE hidden_columns LIKE '%email%DONE%'", "streaming");
    assertThat(rows("SELECT DISTINCT email FROM t")).containsExactly(hash("a"));
  }

  @Tag("long")
  @Test
  void itWaitsForASinkThatIsBehindAndHashesTokensThatLookLikeHashes() {
    String token = "ab".repeat(32);
    pipeline = new Pipeline();
    run(
        "CREATE TABLE t (id int PRIMARY KEY, email text)",
        "INSERT INTO t VALUES (1, '%s')".formatted(token));
    pipeline.sinkConnector().set("write.mode", "history");
    pipeline.start();
    awaitRows("SELECT inserted FROM _rowtide_ledger", "1");
    pipeline
        .target()
        .execute(
            "CREATE FUNCTION slow() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(20); RETURN NEW; END'",
            "CREATE TRIGGER slow BEFORE INSERT ON t FOR EACH ROW WHEN (NEW.email IS NULL AND NEW._op = 'I') EXECUTE FUNCTION public.slow()");
    run("INSERT INTO t VALUES (2, NULL)");
    awaitRows(
        "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()",
        "1");
    Side.SOURCE.mask(pipeline, "*.email:hash");
    pipeline.sourceConnector().start();

    rewrite(0);
    assertThat(rows("SELECT DISTINCT email FROM t WHERE id = 1")).containsExactly(hash(token));
  }

  @Tag("long")
  @Test
  void itNamesTheMirrorsThatItCannotRewrite() {
    pipeline = new Pipeline();
    run(
        "CREATE TABLE t (id int PRIMARY KEY)",
        "CREATE TABLE u (id int PRIMARY KEY)",
        "INSERT INTO t VALUES (1)",
        "INSERT INTO u VALUES (1)");
    pipeline.sinkConnector().set("write.mode", "history");
    pipeline.start();
    awaitRows("SELECT sum(inserted) FROM _rowtide_ledger", "2");
    run("DROP TABLE u");
    awaitRows("SELECT state FROM _rowtide_ledger ORDER BY mirror", "streaming", "orphaned");
    pipeline
        .sinkConnector()
        .set("transforms", "other")
        .set("transforms.other.type", "org.apache.kafka.connect.transforms.DropHeaders")
        .set("transforms.other.headers", "none")
        .start();
    awaitRows("SELECT state FROM _rowtide_ledger ORDER BY mirror", "rewrite_due", "orphaned");

    assertThat(rewrite(2)).contains("public.t keeps", "--keep-versions");
    assertThat(rewrite(2, "--keep-versions")).contains("orphaned", "public.u");
    awaitRows("SELECT state FROM _rowtide_ledger ORDER BY mirror", "streaming", "orphaned");
  }

  @Test
  void aColumnThatAnEarlierReleaseExcludedStaysOutUnderANewName() {
    startHidingEmail("SelectColumns");
    pipeline.sinkConnector().stop();
    pipeline
        .target()
        .execute("UPDATE _rowtide_ledger SET transforms = NULL, hidden_columns = NULL");
    run("ALTER TABLE t RENAME email TO mail2");
    pipeline.sinkConnector().resume();

    assertThat(pipeline.sinkConnector().awaitFailure()).contains("was hidden", "t.mail2");
    assertThat(dump("t")).doesNotContain(MARKER);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Mask", "SelectColumns"})
  void aHiddenColumnThatTakesAnothersNameStaysOut(String transform) {
    startHidingEmail(transform);
    run("BEGIN; ALTER TABLE t DROP contact; ALTER TABLE t RENAME email TO contact; COMMIT");
    assertThat(pipeline.sinkConnector().awaitFailure()).contains("is gone", "t.contact");
    assertThat(dump("t")).doesNotContain(MARKER);

    Side.SINK.mask(pipeline, "*.email:hash, *.contact:hash");
    pipeline.target().execute("ALTER TABLE t DROP IF EXISTS email");
    pipeline.sinkConnector().start();
    run("INSERT INTO t VALUES (2, '%s')".formatted(MARKER));
    awaitRows("SELECT contact FROM t WHERE id = 2", hash(MARKER));
  }

  private void startHidingEmail(String transform) {
    pipeline = new Pipeline();
    run(
        "CREATE TABLE t (id int PRIMARY KEY, contact text, email text)",
        "INSERT INTO t VALUES (1, 'x', '%s')".formatted(MARKER));
    if (transform.equals("Mask")) {
      Side.SINK.mask(pipeline, "*.email:hash");
    } else {
      Side.SINK.transform(pipeline, transform, "columns.exclude", "*.email");
    }
    pipeline.start();
    awaitRows("SELECT inserted FROM _rowtide_ledger", "1");
  }

  private String rewrite(int code, String... options) {
    Stream<Object> command =
        Stream.of(
            "rewrite",
            "--yes",
            "--sink",
            pipeline.sinkConnector().name(),
            "--connect",
            pipeline.worker().url());
    return Outcome.of(Map.of(), "", Stream.concat(command, Stream.of(options)).toArray())
        .expect(code);
  }

  private void run(String... statements) {
    pipeline.source().execute(statements);
  }

  private String dump(String table) {
    return pipeline.target().rows("SELECT * FROM " + table).toString();
  }

  private List<String> rows(String query) {
    return pipeline.target().rows(query).stream().map(row -> row.get(0)).toList();
  }

  private void awaitRows(String query, String... expected) {
    pipeline.awaitAsserted(() -> assertThat(rows(query)).containsExactly(expected));
  }

  private static String hash(String text) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(Side.SECRET.getBytes(StandardCharsets.UTF_8), "HmacSHA256"));
      return HexFormat.of().formatHex(mac.doFinal(text.getBytes(StandardCharsets.UTF_8)));
    } catch (GeneralSecurityException impossible) {
      throw new IllegalStateException(impossible);
    }
  }
}
