package io.rowtide.tests.crash;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Rounds of faults under writes, each followed by a comparison. The seed fixes the faults, their
 * victims and the statements; how they interleave is up to the machine.
 */
final class CrashSuite {
  private static final int MOST_AT_ONCE = 12;

  private final Stack stack;
  private final long seed;
  private final FaultLog log;

  CrashSuite(Stack stack, long seed, FaultLog log) {
    this.stack = stack;
    this.seed = seed;
    this.log = log;
  }

  /** Injects so many random faults, after those of the first load. */
  void run(boolean exactlyOnce, int faults) {
    Random random = new Random(2 * seed + (exactlyOnce ? 1 : 0));
    log.note("Exactly-once is " + (exactlyOnce ? "on" : "off") + ". The first load:");
    try (Cluster cluster = new Cluster(stack, exactlyOnce, log)) {
      Stage stage = new Stage(stack, cluster, log);
      Oracle oracle = new Oracle(stage);
      Injector injector = new Injector(stage, oracle);
      new FirstLoad(stage).run(random);
      oracle.check();
      List<Fault> left = Fault.deal(faults, stack.hasLakes(), exactlyOnce, random);
      for (int round = 1; !left.isEmpty(); round++) {
        int count = Math.min(left.size(), MOST_AT_ONCE - random.nextInt(6));
        log.note("Round %d, with %d faults to go:".formatted(round, left.size()));
        long commits = play(stage, injector, left.subList(0, count), random);
        oracle.check();
        log.note("  equal, after " + commits + " transactions");
        left = left.subList(count, left.size());
      }
    } catch (AssertionError | RuntimeException failure) {
      throw new AssertionError(
          "%s%n%n%sThe seed is %d, and the servers' logs are in %s. The faults:%n%s"
              .formatted(failure, brokersFault(), seed, stack.broker.log().getParent(), log),
          failure);
    }
  }

  /** A lone broker that restarts can take a partition with no leader yet for a deleted one. */
  private String brokersFault() {
    try (Stream<String> lines = Files.lines(stack.broker.log(), ISO_8859_1)) {
      return lines.anyMatch(line -> line.contains("while trying to send transaction markers"))
          ? "The broker skipped a transaction's markers. That explains a stall, but no wrong row. "
          : "";
    } catch (IOException unreadable) {
      return "The broker's log cannot be read: " + unreadable + ". ";
    }
  }

  private long play(Stage stage, Injector injector, List<Fault> faults, Random seeds) {
    try (Workload workload = new Workload(stage.captures, seeds)) {
      // These come first, so that the snapshots they cause meet the faults and hide none.
      Map<Capture, Integer> dice = new HashMap<>();
      stage.captures.forEach(capture -> dice.put(capture, seeds.nextInt(Migrations.DICE)));
      boolean failsOver =
          faults.contains(Fault.SOURCE_FAILOVER) || faults.contains(Fault.LOSSY_SOURCE_FAILOVER);
      Threads.forEach(
          stage.captures, capture -> capture.migrations.run(dice.get(capture), failsOver, log));
      List<CompletableFuture<Void>> jobs = new ArrayList<>();
      for (Fault fault : faults) {
        Random random = new Random(seeds.nextLong());
        jobs.add(
            Threads.start(
                () -> {
                  Patience.linger(random, 3000);
                  injector.inject(fault, random);
                }));
      }
      Threads.join(jobs);
      workload.awaitMore();
      return workload.commits();
    }
  }
}
