package io.rowtide.tests.sink;

import static io.rowtide.core.change.Unchanged.CELL;
import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Row;
import io.rowtide.sink.SinkInspector;
import io.rowtide.sink.store.MirrorRows;
import io.rowtide.sink.task.InProcessSink;
import io.rowtide.tests.fixture.Wait;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files are committed exactly once, wherever a task dies or stalls. DuckDB is the reader. */
abstract class ExportCommitContract {
  private static final String EVENTS = "SELECT _op, id, note FROM events ORDER BY _seq::bigint";
  private static final List<String> OLD = List.of("S 1 old", "S 2 old");
  private static final List<String> NEW = List.of("S 2 new", "S 3 new", "S 4 new");

  /** What a test does with a task that meets trouble at one of its calls. */
  private interface Trial {
    void run(ExportRig rig, Predicate<String> isChosen);
  }

  @TempDir Path temp;
  private int rigs;

  abstract boolean onS3();

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "csv", "jsonlines"})
  void aReaderRebuildsTheSourceAfterAnyHistory(String format) {
    try (ExportRig rig = rig().with("file.format", format);
        SinkInspector target = rig.inspector()) {
      Random random = new Random(format.hashCode());
      Map<Integer, List<String>> source = new TreeMap<>();
      InProcessSink task = rig.start();
      rig.notes.snapshot();
      rig.catchUp(task);
      MirrorRows compared = target.rows(rig.notes.shape(), "t");

      for (int round = 0; round < 40; round++) {
        for (int change = random.nextInt(12); change >= 0; change--) {
          StoreContract.change(rig.notes, random, source);
        }
        if (round % 8 == 3) {
          StoreContract.rebuild(rig.notes, round / 8, random, source);
        } else if (round % 8 == 6) {
          StoreContract.replacePartition(rig.notes, round, source);
        }
        task = random.nextInt(8) == 0 ? rig.start() : task;
        rig.catchUp(task);

        // One verify, which goes on through all of it, must keep up with the files.
        List<Row> rows = new ArrayList<>();
        source.forEach((id, cells) -> rows.add(row(id, cells.get(0), cells.get(1))));
        assertThat(compared.tallyEqual(rows, Set.of()))
            .as("round %s", round)
            .isEqualTo(compared.tally())
            .returns((long) rows.size(), MirrorRows.Tally::rows);
        if (round % 4 >= 2) {
          assertThat(rig.rows())
              .as("round %s", round)
              .containsExactlyInAnyOrderElementsOf(
                  source.entrySet().stream()
                      .map(row -> row.getKey() + " " + String.join(" ", row.getValue()))
                      .toList());
        }
      }
      assertThat(rig.folder.query("SELECT count(*) FROM events GROUP BY id, _seq"))
          .containsOnly("1");
      assertThat(rig.folder.allFiles()).filteredOn(name -> name.startsWith("_")).hasSize(3);
      assertThat(rig.state()).isEqualTo("streaming");
    }
  }

  @Test
  void eachChangeIsExportedOnceWhereverItsTaskDies() {
    List<String> all = List.of("S 1 a", "I 2 b", "U 1 c", "D 2 null");
    atEachStep(
        (rig, isChosen) -> {
          rig.config.put("file.max.rows", "2");
          rig.notes.snapshot(row(1, "a", "x")).insert(2, "b", "x").update(1, "c", CELL).delete(2);
          rig.catchUp(dying(rig, isChosen));
          List<String> seen = rig.folder.query(EVENTS);
          assertThat(seen).isEqualTo(all.subList(0, seen.size()));

          // What readers see is committed, and what is committed shows with no further event.
          long committed = rig.entries().stream().mapToLong(it -> it.progress().seq()).sum();
          assertThat(rig.folder.query("SELECT coalesce(max(_seq), 0) FROM events"))
              .isEqualTo(committed == 0 ? List.of() : List.of(String.valueOf(committed)));

          rig.notes.insert(3, "d", "x");
          rig.run();
          assertThat(rig.folder.query(EVENTS)).startsWith(all.toArray(String[]::new)).hasSize(5);
          assertThat(rig.folder.allFiles()).noneMatch(name -> name.endsWith(".staged"));
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aRefreshThatIsCutShortLeavesTheLastExportWhole(int maxRows) {
    atEachStep(
        (rig, isChosen) -> {
          rig.config.put("file.max.rows", String.valueOf(maxRows));
          rig.notes.reading(Scope.SWAP).snapshot(row(1, "old", "x"), row(2, "old", "x"));
          rig.notes.begin(row(2, "new", "x"));
          rig.run();
          assertThat(rig.folder.query(EVENTS)).isEqualTo(OLD);

          rig.notes.finish(row(3, "new", "x"), row(4, "new", "x"));
          rig.catchUp(dying(rig, isChosen));
          List<String> seen = rig.folder.query(EVENTS);
          if (maxRows == 0) {
            assertThat(seen).isIn(OLD, NEW);
          } else {
            assertThat(seen.containsAll(OLD) || seen.containsAll(NEW)).as("%s", seen).isTrue();
          }
          assertThat(rig.folder.queryListed("public/notes/", EVENTS)).isIn(OLD, NEW);

          rig.run();
          assertThat(rig.folder.query(EVENTS)).isEqualTo(NEW);
          assertThat(rig.folder.queryListed("public/notes/", EVENTS)).isEqualTo(NEW);
          assertThat(rig.folder.files()).hasSize(maxRows == 0 ? 1 : 3);
        });
  }

  /**
   * Meanwhile its successor makes so many commits that the stale task's version is cleared away.
   */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTaskThatStallsAnywhereChangesNothingWhenItWakes(boolean refreshes) {
    atEachStep(
        (rig, isChosen) -> {
          rig.notes.reading(refreshes ? Scope.SWAP : Scope.SWEEP).snapshot(row(1, "a", "x"));
          rig.run();
          rig.notes.snapshot(row(2, "stale", "x"));
          List<List<String>> left = new ArrayList<>();
          InProcessSink successor = rig.start();
          InProcessSink stale =
              rig.start(
                  step -> {
                    if (isChosen.test(step)) {
                      for (int id = 3; id < 8; id++) {
                        rig.notes.snapshot(row(id, "fresh", "x"));
                      }
                      rig.catchUp(successor);
                      left.add(rig.folder.query(EVENTS));
                    }
                  });
          rig.catchUp(stale);

          for (List<String> before : left) {
            assertThat(rig.folder.query(EVENTS)).isEqualTo(before).hasSize(refreshes ? 1 : 13);
            assertThat(rig.rows()).containsExactly("7 fresh x");
          }
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"after keep", "after create", "after move"})
  void aTaskThatHearsNothingOfAWriteGoesOn(String lostAt) {
    try (ExportRig rig = rig()) {
      AtomicBoolean armed = new AtomicBoolean();
      InProcessSink task =
          rig.start(
              step -> {
                if (step.equals(lostAt) && armed.getAndSet(false)) {
                  throw new IOException("The answer was lost.");
                }
              });
      rig.notes.snapshot(row(1, "a", "x"));
      rig.catchUp(task);

      armed.set(true);
      rig.notes.insert(2, "b", "x");
      rig.catchUp(task);
      rig.notes.insert(3, "c", "x");

      Wait.atMost(Duration.ofMinutes(1))
          .untilAsserted(
              () -> {
                rig.catchUp(task);
                assertThat(rig.folder.query(EVENTS)).containsExactly("S 1 a", "I 2 b", "I 3 c");
              });
      assertThat(armed).isFalse();
    }
  }

  /** Runs a trial for each call that can change what is stored, until the task has no more. */
  private void atEachStep(Trial trial) {
    for (int chosen = 0; ; chosen++) {
      AtomicInteger left = new AtomicInteger(chosen);
      List<String> met = new ArrayList<>();
      try (ExportRig rig = rig()) {
        trial.run(
            rig,
            step ->
                step.matches("before (create|move|delete)|after (keep|create)")
                    && left.getAndDecrement() == 0
                    && met.add(step));
      } catch (AssertionError failure) {
        throw new AssertionError("At step %s, %s".formatted(chosen, met), failure);
      }
      if (met.isEmpty()) {
        assertThat(chosen).isGreaterThan(4);
        return;
      }
    }
  }

  private static InProcessSink dying(ExportRig rig, Predicate<String> isChosen) {
    AtomicBoolean dead = new AtomicBoolean();
    return rig.start(
        step -> {
          if (dead.get() || isChosen.test(step)) {
            dead.set(true);
            throw new IOException("The task has died.");
          }
        });
  }

  private ExportRig rig() {
    return new ExportRig(temp.resolve("exports" + rigs++), onS3());
  }
}
