package io.rowtide.source.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/**
 * The source's real capture logic and the sink's real admission, with no servers, under seeded
 * faults. The mirror ends equal to the source, or a task reports why not; never anything else.
 */
class ChainSimulationTest {
  private static final int SEEDS = Integer.getInteger("seeds", 2_000);

  private enum Fault {
    /** A source task that was replaced goes on reading and sending records. */
    STALE_TASKS,
    /** It also stores offsets, over those of its successor. */
    STALE_OFFSETS,
    /** It goes stale before any offset is stored, so that its successor starts afresh. */
    STALE_LINEAGES,
    LOST_RECORDS,
    /** A new snapshot.version is sometimes taken back before it is done. */
    REVERTED_VERSIONS
  }

  private enum Outcome {
    EQUAL,
    GAP_REPORTED
  }

  @Test
  void crashesReplaysAndResnapshotsAloneNeverRaiseAnAlarm() throws Exception {
    assertThat(outcomes(Set.of())).containsOnlyKeys(Outcome.EQUAL);
  }

  @Test
  void staleTaskAndItsOffsetsNeverRaiseAnAlarm() throws Exception {
    assertThat(outcomes(Set.of(Fault.STALE_TASKS, Fault.STALE_OFFSETS, Fault.REVERTED_VERSIONS)))
        .containsOnlyKeys(Outcome.EQUAL);
  }

  @Test
  void staleTaskOfAnotherLineageNeverMakesTheMirrorWrong() throws Exception {
    assertThat(
            outcomes(Set.of(Fault.STALE_TASKS, Fault.STALE_OFFSETS, Fault.STALE_LINEAGES))
                .get(Outcome.EQUAL))
        .isGreaterThan(SEEDS * 3 / 4);
  }

  @Test
  void lostRecordIsReportedOrMadeGood() throws Exception {
    assertThat(outcomes(Set.of(Fault.LOST_RECORDS)))
        .containsOnlyKeys(Outcome.EQUAL, Outcome.GAP_REPORTED);
  }

  @Test
  void lostRecordIsNotHiddenByAStaleTaskOrItsOffsets() throws Exception {
    assertThat(outcomes(Set.of(Fault.values()))).containsKeys(Outcome.EQUAL, Outcome.GAP_REPORTED);
  }

  private static Map<Outcome, Integer> outcomes(Set<Fault> faults) throws Exception {
    Map<Outcome, Integer> counts = new TreeMap<>();
    for (int seed = 0; seed < SEEDS; seed++) {
      counts.merge(new Run(seed, faults).outcome(), 1, Integer::sum);
    }
    System.out.println(faults + ": " + counts);
    return counts;
  }

  private static final class Run {
    private final int seed;
    private final Set<Fault> faults;
    private final Random random;
    private final int keys;
    private final SimulatedDatabase database = new SimulatedDatabase();
    private final SimulatedWorker worker = new SimulatedWorker();
    private final SimulatedSink sink = new SimulatedSink(worker.topic);
    private final List<SimulatedSink.Task> sinks = List.of(sink.new Task(), sink.new Task());
    private SimulatedWorker.Task live;
    private SimulatedWorker.Task stale;
    private int version;
    private int newestVersion;

    Run(int seed, Set<Fault> faults) {
      this.seed = seed;
      this.faults = faults;
      random = new Random(seed * 0x9E3779B97F4A7C15L);
      keys = 2 + random.nextInt(25);
    }

    Outcome outcome() throws Exception {
      for (int i = random.nextInt(15); i > 0; i--) {
        database.transact(random, keys);
      }
      restart();
      for (int i = 20 + random.nextInt(300); i > 0; i--) {
        act();
      }
      settle();
      if (faults.contains(Fault.LOST_RECORDS)) {
        // A lost record shows at its table's next event.
        database.transact(random, keys);
        settle();
      }
      SimulatedSink.Task last = sinks.get(0);
      last.consume(Integer.MAX_VALUE);
      if (last.reportsGap()) {
        return Outcome.GAP_REPORTED;
      }
      assertThat(sink.rows())
          .as("the mirror, with seed %d and %s", seed, faults)
          .isEqualTo(database.rows);
      return Outcome.EQUAL;
    }

    private void act() throws Exception {
      SimulatedWorker.Task task = stale != null && random.nextInt(3) == 0 ? stale : live;
      int dice = random.nextInt(100);
      database.passTime(random.nextInt(100_000));
      if (dice < 15) {
        database.transact(random, keys);
      } else if (dice < 45) {
        task.step();
      } else if (dice < 67) {
        task.send(1 + random.nextInt(6), false);
      } else if (dice < 68) {
        task.send(1, faults.contains(Fault.LOST_RECORDS));
      } else if (dice < 76) {
        (faults.contains(Fault.STALE_OFFSETS) ? task : live).storeOffset();
      } else if (dice < 92) {
        sinks.get(random.nextInt(2)).consume(1 + random.nextInt(10));
      } else if (dice < 95) {
        sinks.get(random.nextInt(2)).rewind(random);
      } else {
        reconfigure();
        restart();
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
        worker.resetOffsets();
      }
    }

    private void restart() throws Exception {
      boolean possible = worker.hasOffset() || faults.contains(Fault.STALE_LINEAGES);
      stale = faults.contains(Fault.STALE_TASKS) && possible && random.nextBoolean() ? live : null;
      live = worker.new Task(database, version);
    }

    private void settle() throws Exception {
      for (int i = 0; i < 120; i++) {
        live.step();
        live.send(Integer.MAX_VALUE, false);
      }
    }
  }
}
