package io.rowtide.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Matrix;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.StoredOffset;
import io.rowtide.tests.fixture.Table;
import io.rowtide.tests.fixture.Target;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What a source was told to hide stays hidden, whatever becomes of its table. */
class HiddenColumnsContractIT {
  @TempDir Path indexes;

  private Pipeline pipeline;
  private Database source;
  private Connector capture;
  private String marker;

  /** The guard is the same on every route, so a run that is not long shares them out. */
  static List<Route> oneOfEachKind() {
    return Route.withLakes(Matrix.of(Route.altering(), HiddenColumnsContractIT::showsHolds));
  }

  static List<Route> theOthers() {
    return Route.withLakes(Matrix.of(Route.altering(), route -> !showsHolds(route)));
  }

  private static boolean showsHolds(Route route) {
    return route.method() == Method.COMPARE
        || (route.method() == Method.LOG && route.source() == Source.MYSQL);
  }

  private void prepare(Route route) {
    pipeline = route.pipeline();
    source = pipeline.source();
    capture = pipeline.sourceConnector().set("index.dir", indexes);
    marker = "hush" + pipeline.prefix();
    source.execute(
        "CREATE TABLE users (id int PRIMARY KEY, email varchar(80), n int)",
        "CREATE TABLE other (id int PRIMARY KEY, n int)",
        "INSERT INTO users VALUES (1, '%1$s', 1), (2, '%1$s', 2)".formatted(marker),
        "INSERT INTO other VALUES (1, 1)");
  }

  @AfterEach
  void close() {
    if (pipeline != null) {
      pipeline.close();
    }
  }

  private Connector mask(String rules) {
    return capture
        .set("transforms", "mask")
        .set("transforms.mask.type", "io.rowtide.smt.Mask")
        .set("transforms.mask.secret", "correct horse battery staple")
        .set("transforms.mask.rules", rules);
  }

  @ParameterizedTest
  @MethodSource("oneOfEachKind")
  void misspellingCopyAndRenameAreEachHeld(Route route) throws IOException {
    prepare(route);
    assertThat(mask("*.emial:hash").validate().get("transforms.mask.rules"))
        .singleElement()
        .asString()
        .contains("nearest column is email");
    mask("users.email:hash");
    startSettled();

    source.execute(
        "CREATE TABLE backup (id int PRIMARY KEY, email varchar(80), n int)",
        "INSERT INTO backup SELECT * FROM users");
    assertThat(capture.awaitHeldTables()).contains(".backup", "email", "columns.keep");
    mask("*.email:hash").start();
    awaitHashed("backup", "email");
    awaitStored("backup");

    source.execute(
        route.source().renameColumn("users", "email", "contact"), "UPDATE users SET n = 9");
    assertThat(capture.awaitHeldTables()).contains("users.email was hidden", "contact");
    capture.restart();
    assertThat(capture.awaitHeldTables()).contains("users.email was hidden");

    pipeline.sinkConnector().stop();
    mask("*.email:hash, *.contact:hash").start();
    pipeline.await(
        "a row under the new name", () -> pipeline.records("users").toString().contains("contact"));
    assertNowhere();
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MYSQL"})
  void renamesWhileTheConnectorIsStoppedLetNothingOut(Source engine) throws IOException {
    prepare(new Route(engine, Target.POSTGRES));
    mask("*.email:hash");
    startSettled();

    capture.stop();
    source.execute(
        engine.renameColumn("users", "email", "contact"),
        "UPDATE users SET n = 9",
        engine.renameColumn("users", "contact", "email"));
    capture.resume();
    pipeline.awaitMirrored(Table.named("users").without("email"));
    awaitStored("users");

    capture.stop();
    source.execute(
        "ALTER TABLE users RENAME TO people",
        engine.renameColumn("people", "email", "contact"),
        "UPDATE people SET n = 10");
    capture.resume();
    // The message has the table's old name or its new one, by how far the log has been read.
    assertThat(capture.awaitHeldTables()).contains(".people", "email was hidden");
    capture.restart();
    assertThat(capture.awaitHeldTables()).contains(".people", "email was hidden");
    assertNowhere();
  }

  @ParameterizedTest
  @MethodSource("theOthers")
  void newMaskRewritesTheTablesThatItTouches(Route route) throws IOException {
    prepare(route);
    startSettled();
    int others = pipeline.records("other").size();

    mask("*.email:hash").start();

    awaitHashed("users", "email");
    if (route.method() != Method.FULL_REFRESH) {
      awaitStored("other");
      assertThat(pipeline.records("other")).hasSize(others);
    }
  }

  @Test
  void indexHoldsNoMaskedKey() throws IOException {
    prepare(new Route(Source.POSTGRES, Target.POSTGRES, Method.COMPARE));
    source.execute(
        "CREATE TABLE logins (email text PRIMARY KEY)",
        "INSERT INTO logins VALUES ('%1$s1'), ('%1$s2'), ('%1$s3')".formatted(marker));
    mask("*.email:hash");
    startSettled();
    source.execute("DELETE FROM logins WHERE email LIKE '%3'");
    awaitHashed("logins", "email");

    capture.stop();
    assertThat(indexes).isNotEmptyDirectory();
    assertNowhere();
  }

  private void startSettled() {
    pipeline.start().awaitMirrored(Table.named("users").without("email"), Table.named("other"));
    long nowMs = System.currentTimeMillis();
    StoredOffset.awaitCurrent(pipeline, "users", nowMs);
    StoredOffset.awaitCurrent(pipeline, "other", nowMs);
  }

  private void awaitStored(String table) {
    StoredOffset.awaitCurrent(pipeline, table);
  }

  private void awaitHashed(String table, String column) {
    pipeline.awaitAsserted(
        () ->
            assertThat(pipeline.target().column("SELECT %s FROM %s".formatted(column, table)))
                .hasSize(2)
                .allMatch(value -> value.matches("[0-9a-f]{64}")));
  }

  private void assertNowhere() throws IOException {
    for (String topic : pipeline.topics().names()) {
      if (topic.contains(pipeline.prefix())) {
        assertThat(pipeline.topics().read(topic).toString()).as(topic).doesNotContain(marker);
      }
    }
    assertThat(
            pipeline.target().rows("SELECT * FROM users").toString()
                + capture.offsets()
                + capture.status())
        .doesNotContain(marker);
    try (Stream<Path> files = Files.list(indexes)) {
      for (Path file : Stream.concat(files, Stream.of(pipeline.worker().log())).toList()) {
        assertThat(Files.readString(file, StandardCharsets.ISO_8859_1).contains(marker))
            .as("the marker is in " + file)
            .isFalse();
      }
    }
  }
}
