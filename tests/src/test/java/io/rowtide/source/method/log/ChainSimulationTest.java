package io.rowtide.source.method.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.rowtide.sink.apply.admit.GapCause;
import io.rowtide.sink.ledger.StreamProgress;
import io.rowtide.source.capture.offset.TableState;
import io.rowtide.tests.fixture.Matrix;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.sink.SinkTask;
import org.junit.jupiter.api.Test;

/**
 * The source's real capture logic and the sink's real admission, with no servers, under seeded
 * faults. A mirror that is called current equals its source, even if no write follows the last
 * fault. Any other is reported, and equals its source once the remedy has been carried out.
 */
class ChainSimulationTest {
  private static final int SEEDS = 1_000;
  private static final int SEEDS_OF_ALL_FAULTS =
      Integer.getInteger("seeds", Matrix.IS_WHOLE ? 100_000 : 4_000);

  private enum Fault {
    /** Source tasks that were replaced go on reading and sending records. */
    STALE_TASKS,
    /** They also store offsets, over those of their successors. */
    STALE_OFFSETS,
    /** One goes stale before any offset is stored, so that its successor starts afresh. */
    STALE_LINEAGES,
    /** Connect drops a record, and the source hears of it. */
    LOST_RECORDS,
    /** Kafka removes records that the sink has yet to read, of which the source knows nothing. */
    RETENTION,
    /** A new snapshot.version is sometimes taken back before it is done. */
    REVERTED_VERSIONS,
    /** A partition's rows are removed or replaced, which only the catalog shows. */
    PARTITIONS,
    /** The catalog refuses the table for a while, or its log has changes that cannot be carried. */
    HOLDS
  }

  private enum Action {
    WRITE(12),
    STEP(30),
    SEND(22),
    LOSE(2),
    STORE_OFFSET(8),
    CONSUME(8),
    REWIND(2),
    RESTART(4);

    final int weight;

    Action(int weight) {
      this.weight = weight;
    }
  }

  private enum Outcome {
    CURRENT,
    /** The sink's task stops. */
    GAP,
    /** The offset and the ledger show that the last events, or a snapshot's, never arrived. */
    BEHIND,
    SNAPSHOT_LOST
  }

  @Test
  void crashesReplaysAndResnapshotsAloneNeverRaiseAnAlarm() {
    assertThat(outcomes(SEEDS, Set.of())).containsOnlyKeys(Outcome.CURRENT);
    assertThat(outcomes(SEEDS, Set.of(Fault.PARTITIONS))).containsOnlyKeys(Outcome.CURRENT);
  }

  @Test
  void heldTableCatchesUpUnaidedThroughCrashes() {
    assertThat(outcomes(SEEDS, Set.of(Fault.HOLDS))).containsOnlyKeys(Outcome.CURRENT);
  }

  @Test
  void staleOffsetCannotForgetAHoldUnnoticed() {
    assertThat(outcomes(2 * SEEDS, Set.of(Fault.HOLDS, Fault.STALE_TASKS, Fault.STALE_OFFSETS)))
        .hasEntrySatisfying(
            Outcome.CURRENT, count -> assertThat(count).isGreaterThan(SEEDS * 19L / 10));
  }

  @Test
  void staleTasksAloneNeverStopTheSink() {
    assertThat(
            outcomes(
                SEEDS, Set.of(Fault.STALE_TASKS, Fault.STALE_OFFSETS, Fault.REVERTED_VERSIONS)))
        .doesNotContainKeys(Outcome.GAP, Outcome.BEHIND)
        .hasEntrySatisfying(
            Outcome.CURRENT, count -> assertThat(count).isGreaterThan(SEEDS * 9L / 10));
  }

  @Test
  void staleTaskOfAnotherLineageSeldomNeedsAPerson() {
    assertThat(
            outcomes(SEEDS, Set.of(Fault.STALE_TASKS, Fault.STALE_OFFSETS, Fault.STALE_LINEAGES))
                .get(Outcome.CURRENT))
        .isGreaterThan(SEEDS * 3L / 4);
  }

  @Test
  void lostRecordIsReportedOrMadeGood() {
    assertThat(outcomes(SEEDS, Set.of(Fault.LOST_RECORDS, Fault.RETENTION)))
        .containsKeys(Outcome.CURRENT, Outcome.GAP);
  }

  @Test
  void staleOffsetCannotPassOverRowsThatRetentionTook() throws Exception {
    Run run = new Run(0, Set.of());
    Random random = new Random(0);
    for (int i = 0; i < 40; i++) {
      run.database.transact(random, 100);
    }
    run.restart();
    SimulatedWorker.Task stale = run.live;
    stale.work(4);
    stale.storeOffset();
    run.sinks.get(0).consume(Integer.MAX_VALUE);
    stale.work(6);
    run.sink.expireAll();

    // Its successor sends one change, which carries the sink past the lost rows, and dies.
    run.database.transact(random, 100);
    run.restart();
    run.live.work(1);
    stale.storeOffset();
    run.restart();

    assertThat(run.settle()).isEqualTo(Outcome.GAP);
    assertThat(run.sinks.get(0).gap()).contains(GapCause.SNAPSHOT_ROWS_MISSING);
  }

  @Test
  void noFaultHidesAnother() {
    assertThat(outcomes(SEEDS_OF_ALL_FAULTS, Set.of(Fault.values())))
        .containsKeys(Outcome.CURRENT, Outcome.GAP);
  }

  private static Map<Outcome, Long> outcomes(int seeds, Set<Fault> faults) {
    Map<Outcome, Long> counts =
        IntStream.range(0, seeds)
            .parallel()
            .mapToObj(
                seed -> assertDoesNotThrow(() -> new Run(seed, faults).outcome(), "seed " + seed))
            .collect(
                Collectors.groupingBy(outcome -> outcome, TreeMap::new, Collectors.counting()));
    System.out.println(faults + ": " + counts);
    return counts;
  }

  private static final class Run {
    private static final int MOST_STALE = 3;

    private final int seed;
    private final Set<Fault> faults;
    private final Random random;
    private final int keys;
    private final SimulatedDatabase database = new SimulatedDatabase();
    private final SimulatedWorker worker = new SimulatedWorker();
    private final SimulatedSink sink = new SimulatedSink(worker.topic);
    private final List<SimulatedSink.SinkTask> sinks =
        List.of(sink.new SinkTask(), sink.new SinkTask());
    private final List<SimulatedWorker.Task> stale = new ArrayList<>();

    /** Each seed has its own mix, since a rare case needs several rare things at once. */
    private final List<Action> actions = new ArrayList<>();

    private SimulatedWorker.Task live;
    private int version;
    private int newestVersion;

    Run(int seed, Set<Fault> faults) {
      this.seed = seed;
      this.faults = faults;
      random = new Random(seed * 0x9E3779B97F4A7C15L);
      keys = 2 + random.nextInt(25);
      for (Action action : Action.values()) {
        actions.addAll(
            Collections.nCopies(action.weight * (random.nextInt(3) == 0 ? 6 : 1), action));
      }
    }

    Outcome outcome() throws Exception {
      for (int i = random.nextInt(30); i > 0; i--) {
        database.transact(random, keys);
      }
      restart();
      int quiet = random.nextInt(3) * random.nextInt(60);
      for (int i = 20 + random.nextInt(300); i > 0; i--) {
        act(i > quiet);
      }
      if (random.nextBoolean()) {
        restart();
      }
      Outcome outcome = settle();
      if (outcome != Outcome.CURRENT) {
        version = ++newestVersion;
        restart();
        if (settle() != Outcome.CURRENT
            && sinks.get(0).gap().equals(Optional.of(GapCause.RIVAL_SOURCE))) {
          worker.resetOffsets();
          restart();
        }
        assertThat(settle())
            .as("after the remedy for %s, with seed %d and %s", outcome, seed, faults)
            .isEqualTo(Outcome.CURRENT);
      }
      assertThat(sink.rows())
          .as("the mirror, %s with seed %d and %s", outcome, seed, faults)
          .isEqualTo(database.rows);
      return outcome;
    }

    private void act(boolean writes) throws Exception {
      SimulatedWorker.Task task =
          !stale.isEmpty() && random.nextInt(3) == 0
              ? stale.get(random.nextInt(stale.size()))
              : live;
      database.passTime(random.nextInt(100_000));
      switch (actions.get(random.nextInt(actions.size()))) {
        case WRITE -> {
          if (writes && faults.contains(Fault.HOLDS) && random.nextInt(4) == 0) {
            disturb();
          } else if (writes && faults.contains(Fault.PARTITIONS) && random.nextInt(6) == 0) {
            database.partitions.replaceOne(random, keys);
            database.passTime(random.nextInt(12_000_000));
          } else if (writes) {
            database.transact(random, keys);
          }
        }
        case STEP -> task.step();
        case SEND -> task.send(1 + random.nextInt(6), false);
        case LOSE -> lose(task);
        case STORE_OFFSET -> (faults.contains(Fault.STALE_OFFSETS) ? task : live).storeOffset();
        case CONSUME -> sinks.get(random.nextInt(2)).consume(1 + random.nextInt(10));
        case REWIND -> sinks.get(random.nextInt(2)).rewind(random);
        case RESTART -> {
          reconfigure();
          restart();
        }
      }
    }

    /** Enough time may pass for a check of the catalog. */
    private void disturb() {
      if (random.nextInt(4) == 0) {
        database.transact(random, keys, false);
      } else {
        database.refused = !database.refused && random.nextBoolean();
      }
      database.passTime(random.nextInt(25_000_000));
    }

    private void lose(SimulatedWorker.Task task) {
      if (random.nextBoolean()) {
        task.send(1, faults.contains(Fault.LOST_RECORDS));
      } else if (faults.contains(Fault.RETENTION)) {
        sink.expire(random);
      }
    }

    private void reconfigure() {
      int dice = random.nextInt(12);
      if (dice < 2) {
        version = ++newestVersion;
      } else if (dice < 3 && faults.contains(Fault.REVERTED_VERSIONS)) {
        version = random.nextInt(newestVersion + 1);
      } else if (dice == 3) {
        // Connect resets offsets only when the connector's tasks have stopped.
        live = null;
        stale.clear();
        worker.resetOffsets();
      }
    }

    private void restart() throws Exception {
      boolean possible = worker.hasOffset() || faults.contains(Fault.STALE_LINEAGES);
      stale.removeIf(task -> stale.size() >= MOST_STALE || random.nextInt(3) == 0);
      if (live != null && faults.contains(Fault.STALE_TASKS) && possible && random.nextBoolean()) {
        stale.add(live);
      }
      worker.format = seed % 16 == 3 && random.nextInt(4) > 0 ? "batch" : "event";
      live = worker.new Task(database, version);
    }

    /** Lets the live tasks finish, and judges the mirror as the sink and the command would. */
    private Outcome settle() throws Exception {
      database.refused = false;
      long since = database.passTime(1);
      for (int i = 0;
          i == 0
              || !worker.hasOffset()
              || worker.table().cursor() != null
              || worker.table().asOf() < since;
          i++) {
        assertThat(i).as("rounds until the source is idle, with seed %d", seed).isLessThan(200);
        // A table whose fault has recurred may rest for many minutes.
        database.passTime(i < 100 ? 4_000_000 : 60_000_000);
        live.work(4);
        live.storeOffset();
      }
      sinks.get(0).consume(Integer.MAX_VALUE);
      StreamProgress ledger = sink.ledger();
      TableState offset = worker.table();
      if (sinks.get(0).gap().isPresent()) {
        return Outcome.GAP;
      } else if (ledger.mark() == null || offset.last().isAfter(ledger.mark())) {
        return Outcome.BEHIND;
      } else if (offset.isLostTo(ledger.mark(), ledger.generation(), ledger.snapshotting())) {
        return Outcome.SNAPSHOT_LOST;
      }
      assertThat(ledger.snapshotting()).as("snapshotting for good, with seed %d", seed).isFalse();
      return Outcome.CURRENT;
    }
  }
}
