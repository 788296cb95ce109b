package io.rowtide.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cluster.verify.VerificationResult;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.Session;
import io.rowtide.tests.fixture.Target;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Verifying finds what differs, and nothing else. Every type goes through it in the contracts. */
class VerifyIT {
  private static final String ROWS =
      "CREATE TABLE %1$s (id int PRIMARY KEY, note text); INSERT INTO %1$s SELECT n, 'n' || n FROM generate_series(1, %2$s) n";

  @ParameterizedTest
  @EnumSource
  void namesEachKindOfDifferenceInEveryWriteMode(Target target) {
    List<String> modes = List.of("mirror", "soft_delete", "history", "append");
    try (Pipeline pipeline = new Pipeline(Servers.postgres(), target.engine())) {
      for (String mode : modes) {
        pipeline.source().execute(ROWS.formatted("t_" + mode, 300));
        pipeline.sinkConnector().set("table.public.t_" + mode + ".write.mode", mode);
      }
      pipeline.start().awaitMirrored("t_mirror");
      awaitEqual(pipeline);
      modes.forEach(
          mode ->
              pipeline
                  .source()
                  .execute(
                      "UPDATE t_%1$s SET note = NULL WHERE id = 1; DELETE FROM t_%1$s WHERE id = 2"
                          .formatted(mode)));
      awaitEqual(pipeline);

      modes.forEach(
          mode ->
              pipeline
                  .target()
                  .execute(
                      "UPDATE t_%s SET note = 'N7' WHERE id = 7".formatted(mode),
                      "UPDATE t_%s SET id = 900 WHERE id = 8".formatted(mode)));

      assertThat(pipeline.verify(Duration.ZERO))
          .hasSize(4)
          .allSatisfy(
              finding -> {
                assertThat(finding.rows()).isEqualTo(299);
                assertThat(finding.different().listed())
                    .containsExactly(
                        new VerificationResult.Key(Map.of("id", "7"), List.of("note")));
                assertThat(finding.missing().listed())
                    .containsExactly(new VerificationResult.Key(Map.of("id", "8"), List.of()));
                assertThat(finding.extra().listed())
                    .containsExactly(new VerificationResult.Key(Map.of("id", "900"), List.of()));
              });
    }
  }

  @Test
  void aMirrorThatIsHeldOverATypeKeepsNoOtherFromBeingCompared() {
    try (Pipeline pipeline = new Pipeline()) {
      pipeline
          .source()
          .execute(
              ROWS.formatted("a", 3),
              ROWS.formatted("b", 3),
              "ALTER TABLE a ADD code int DEFAULT 1");
      pipeline.start().awaitMirrored("a");
      pipeline.awaitMirrored("b");
      pipeline.sinkConnector().expectHeldTables();
      pipeline
          .source()
          .execute(
              "ALTER TABLE a ALTER code TYPE text USING 'c' || code", "UPDATE a SET note = 'x'");
      pipeline.sinkConnector().awaitHeldTables();
      // This makes the comparison go row by row.
      pipeline.target().execute("DELETE FROM b WHERE id = 1");

      assertThat(pipeline.verify(Duration.ZERO))
          .extracting(result -> result.table().name() + " " + result.verdict())
          .containsExactlyInAnyOrder("a WAITING", "b DIFFERENT");
    }
  }

  @Test
  void findsDamageThatLeavesEverySourceRowOrTheCountAsItWas() {
    String copy =
        "CREATE TABLE spare AS SELECT * FROM %1$s WHERE id = 1; UPDATE spare SET %2$s;"
            + " INSERT INTO %1$s SELECT * FROM spare; DROP TABLE spare";
    try (Pipeline pipeline = new Pipeline()) {
      pipeline.source().execute(ROWS.formatted("added", 300), ROWS.formatted("doubled", 300));
      pipeline.sinkConnector().set("table.public.doubled.write.mode", "history");
      pipeline.start();
      awaitEqual(pipeline);
      pipeline
          .target()
          .execute(
              copy.formatted("added", "id = 900, _seq = 0"),
              copy.formatted("doubled", "_seq = 0"),
              "DELETE FROM doubled WHERE id = 2");

      assertThat(pipeline.verify(Duration.ZERO))
          .map(each -> List.of(each.table().name(), each.missing().count(), each.extra().count()))
          .containsExactlyInAnyOrder(List.of("added", 0L, 1L), List.of("doubled", 1L, 0L));
    }
  }

  @Tag("long")
  @Test
  void constantWritesRaiseNoAlarmAndHideNoFault() {
    try (Pipeline pipeline = new Pipeline()) {
      pipeline.source().execute(ROWS.formatted("t", 30_000));
      pipeline.start().awaitMirrored("t");
      AtomicBoolean done = new AtomicBoolean();
      CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> write(pipeline, done));
      try {
        long changing = 0;
        for (int i = 0; i < 2 || (changing == 0 && i < 10); i++) {
          VerificationResult finding = pipeline.verify(Duration.ofSeconds(20)).get(0);
          assertThat(finding.isEqual()).as(finding.toString()).isTrue();
          changing += finding.changing();
        }
        assertThat(changing).as("rows that were met in flight").isPositive();

        pipeline.target().execute("UPDATE t SET note = 'wrong' WHERE id = 30000");
        VerificationResult finding = pipeline.verify(Duration.ofSeconds(3)).get(0);
        assertThat(finding.different().listed())
            .map(VerificationResult.Key::key)
            .contains(Map.of("id", "30000"));
      } finally {
        done.set(true);
        writer.join();
      }
    }
  }

  @Test
  void allowsForTransformsAMissingSecretAndTablesWithNoKey() {
    try (Pipeline pipeline = new Pipeline()) {
      pipeline
          .source()
          .execute(
              ROWS.formatted("masked", 10),
              "CREATE TABLE keyless AS SELECT 1.0 n FROM generate_series(1, 3)");
      pipeline
          .sourceConnector()
          .set("connector.class", "io.rowtide.source.QuerySourceConnector")
          .set(Map.of("mode", "full_refresh", "transforms", "some,mask"))
          .set(
              Map.of(
                  "transforms.some.type",
                  "io.rowtide.smt.FilterRows",
                  "transforms.some.rules",
                  "masked: id > 4"))
          .set(
              Map.of(
                  "transforms.mask.type",
                  "io.rowtide.smt.Mask",
                  "transforms.mask.rules",
                  "masked.note:hash",
                  "transforms.mask.secret",
                  "hush-hush-hush-hush"));
      pipeline.start();
      awaitEqual(pipeline);

      pipeline
          .target()
          .execute(
              "UPDATE masked SET note = 'wrong' WHERE id = 5",
              "UPDATE keyless SET n = 1.00 WHERE _seq = (SELECT min(_seq) FROM keyless)");
      assertThat(pipeline.verify(Duration.ZERO))
          .map(
              each ->
                  List.of(
                      each.table().name(),
                      each.rows(),
                      each.missing().count(),
                      each.extra().count(),
                      each.different().count()))
          .containsExactlyInAnyOrder(
              List.of("masked", 6L, 0L, 0L, 1L), List.of("keyless", 3L, 1L, 1L, 0L));

      pipeline
          .sourceConnector()
          .set("tables", "public.masked")
          .set("transforms.mask.secret", "${vault:mask}");
      assertThat(pipeline.verify(Duration.ZERO))
          .singleElement()
          .matches(finding -> finding.verdict() == VerificationResult.Verdict.PARTIAL)
          .extracting(VerificationResult::notCompared)
          .isEqualTo(List.of("note"));
    }
  }

  private static void awaitEqual(Pipeline pipeline) {
    pipeline.awaitAsserted(
        () ->
            assertThat(pipeline.verify(Duration.ZERO))
                .isNotEmpty()
                .allMatch(VerificationResult::isEqual));
  }

  /** Any row but the last, and a few of them over and over. */
  private static void write(Pipeline pipeline, AtomicBoolean done) {
    Random random = new Random(8);
    try (Session session = pipeline.source().open()) {
      while (!done.get()) {
        int id = random.nextInt(1, random.nextBoolean() ? 5 : 30_000);
        if (random.nextInt(3) == 0) {
          session.update("DELETE FROM t WHERE id = ?", id);
        } else {
          session.update(
              "INSERT INTO t VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET note = excluded.note",
              id,
              "v" + random.nextInt(3));
        }
      }
    }
  }
}
