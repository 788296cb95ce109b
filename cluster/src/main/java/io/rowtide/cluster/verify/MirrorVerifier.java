package io.rowtide.cluster.verify;

import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.cluster.status.CommitWait;
import io.rowtide.cluster.status.MirrorFaults;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.ConnectWording;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultWording;
import io.rowtide.core.settings.Problems;
import io.rowtide.sink.SinkInspector;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.ledger.LedgerStatus;
import io.rowtide.sink.ledger.LedgerSummary;
import io.rowtide.sink.store.MirrorRows;
import io.rowtide.source.SourceInspector;
import io.rowtide.source.capture.emit.Topics;
import io.rowtide.source.inspect.InspectedTable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/**
 * Verifies a pair's mirrors. A difference counts once it has outlasted a wait, which goes on for as
 * long as the sink is seen to be working through changes from before the comparison.
 */
public final class MirrorVerifier {
  public static final Duration USUAL_WAIT = Duration.ofSeconds(10);

  private static final long SUSPECT_BYTES = 64 << 20;
  private static final long FEWEST_SUSPECT_BYTES = 64 << 10;
  private static final Duration LOOK_INTERVAL = Duration.ofMillis(500);
  private static final Duration LONGEST_BACKLOG = Duration.ofMinutes(10);
  private static final int MOST_PASSES = 3;
  private static final int CHANGING_LOOKS = 8;

  private final SourceInspector source;
  private final SinkInspector sink;
  private final ConnectorPair pair;
  private final Duration wait;
  private final FaultWording wording;
  private final Map<InspectedTable, TableVerification> verifications = new LinkedHashMap<>();
  private final List<TableId> all = new ArrayList<>();

  /** Whether a wait was cut short before the sink's next commit. */
  private boolean awaitsCommit;

  private MirrorVerifier(
      ConnectorPair pair,
      SourceInspector source,
      SinkInspector sink,
      Duration wait,
      FaultWording wording) {
    this.pair = pair;
    this.source = source;
    this.sink = sink;
    this.wait = wait;
    this.wording = wording;
  }

  /** The same as the next, in the words of Connect's configs. */
  public static List<VerificationResult> verify(
      ConnectorPair pair, Predicate<TableId> chosen, Duration wait) {
    return verify(pair, chosen, wait, new ConnectWording());
  }

  /** The pair's secrets must be resolved. */
  public static List<VerificationResult> verify(
      ConnectorPair pair, Predicate<TableId> chosen, Duration wait, FaultWording wording) {
    try (SinkInspector sink = new SinkInspector(pair.sink().settings());
        SourceInspector source = pair.inspectSource(sink)) {
      return new MirrorVerifier(pair, source, sink, wait, wording).run(chosen);
    }
  }

  private List<VerificationResult> run(Predicate<TableId> chosen) {
    Problems problems = new Problems();
    source.prepareReading(chosen);
    List<InspectedTable> tables = source.tables(problems);
    problems.withoutFaults().throwIfAny();
    tables.forEach(table -> all.add(table.id()));
    tables = tables.stream().filter(table -> chosen.test(table.id())).toList();
    List<VerificationResult> results = new ArrayList<>(refused(problems.faults(), chosen));
    for (InspectedTable table : tables) {
      try {
        verifications.put(
            table,
            new FailSafeVerification(
                verification(table, Math.max(FEWEST_SUSPECT_BYTES, SUSPECT_BYTES / tables.size())),
                unfit -> notCompared(table, unfit)));
      } catch (TableBlockedException unfit) {
        TableId mirror = sink.mirrorOf(table.id(), table.topic());
        results.add(
            VerificationResult.unfit(
                table.id(), mirror, wording.message(unfit.faultOf(table.id()))));
      }
    }
    List<InspectedTable> due = List.copyOf(verifications.keySet());
    for (int pass = 0; pass < MOST_PASSES && !due.isEmpty(); pass++) {
      Map<String, LedgerSummary> before = ledger();
      List<TableVerification> passing = due.stream().map(verifications::get).toList();
      passing.forEach(TableVerification::pass);
      settle(passing, before);
      // What could not be looked at again is in doubt, if the sink has written meanwhile.
      Map<String, LedgerSummary> after = ledger();
      due =
          due.stream()
              .filter(table -> Objects.requireNonNull(verifications.get(table)).hasOverflowed())
              .filter(table -> hasMoved(before.get(table.topic()), after.get(table.topic())))
              .toList();
    }
    verifications.values().forEach(verification -> results.add(verification.result()));
    if (awaitsCommit) {
      results.replaceAll(
          result ->
              result.verdict() == VerificationResult.Verdict.DIFFERENT && result.problem() == null
                  ? result.heldUp("Its sink's next commit is yet to come.")
                  : result);
    }
    return withLedger(results, chosen);
  }

  /** A mirror that cannot hold the source's rows is only waiting, if its sink has said so. */
  private VerificationResult notCompared(InspectedTable table, TableBlockedException unfit) {
    TableId mirror = sink.mirrorOf(table.id(), table.topic());
    return Optional.ofNullable(ledger().get(table.topic()))
        .filter(entry -> entry.status().state().equals(LedgerStatus.BLOCKED))
        .flatMap(LedgerSummary::fault)
        .map(fault -> blocked(table.id(), mirror, fault))
        .orElseGet(
            () ->
                VerificationResult.unfit(
                    table.id(), mirror, wording.message(unfit.faultOf(table.id()))));
  }

  private VerificationResult blocked(TableId table, TableId mirror, Fault fault) {
    return VerificationResult.unfit(table, mirror, "not compared")
        .heldUp("It is blocked. " + wording.message(fault));
  }

  /**
   * A table that its source holds cannot be compared, and is no reason not to compare the others.
   */
  private Collection<VerificationResult> refused(List<Fault> faults, Predicate<TableId> chosen) {
    Map<TableId, VerificationResult> results = new LinkedHashMap<>();
    for (Fault fault : faults) {
      TableId table = Objects.requireNonNull(fault.table());
      all.add(table);
      if (chosen.test(table)) {
        TableId mirror =
            sink.mirrorOf(table, Topics.of(pair.source().get(ConnectorConfig.PREFIX), table));
        results.putIfAbsent(table, blocked(table, mirror, fault));
      }
    }
    return results.values();
  }

  /** Adds what the ledger knows: the mirrors that are blocked, and those whose table is gone. */
  private List<VerificationResult> withLedger(
      List<VerificationResult> compared, Predicate<TableId> chosen) {
    List<VerificationResult> results = new ArrayList<>(compared);
    for (LedgerSummary entry : ledger().values()) {
      TableId table = entry.source();
      String reason = entry.fault().map(wording::message).orElse("");
      if (chosen.test(table) && pair.hasLost(entry, all)) {
        results.add(
            VerificationResult.orphaned(
                table, entry.mirror(), wording.message(MirrorFaults.orphaned(entry))));
      } else if (entry.status().is(LedgerStatus.REWRITE_DUE)) {
        // Its live rows can be equal, and the others still show what is now hidden.
        VerificationResult due = VerificationResult.unfit(table, entry.mirror(), reason);
        results.replaceAll(result -> result.table().equals(table) ? due : result);
      } else if (entry.status().state().equals(LedgerStatus.BLOCKED)) {
        results.replaceAll(
            result ->
                result.table().equals(table) && result.problem() == null
                    ? result.heldUp("It is blocked. " + reason)
                    : result);
      }
    }
    return results;
  }

  private TableVerification verification(InspectedTable table, long budget) {
    ExpectedRows expected = new ExpectedRows(pair, table);
    MirrorRows mirror = sink.rows(expected.shape(), table.topic());
    return expected.shape().key().isEmpty()
        ? new KeylessVerification(expected, mirror)
        : new KeyedVerification(
            expected,
            mirror,
            () -> sink.lastSeq(mirror.mirror(), table.id(), table.topic()),
            budget);
  }

  private void settle(List<TableVerification> passed, Map<String, LedgerSummary> ledgerBefore) {
    long endedMs = source.clockMicros() / 1000;
    long began = System.nanoTime();
    long quietSince = began;
    Map<String, LedgerSummary> ledger = ledgerBefore;
    Duration untilCommit = null;
    for (int look = 0; passed.stream().anyMatch(TableVerification::hasSuspects); look++) {
      LockSupport.parkNanos(Math.min(wait.toNanos(), LOOK_INTERVAL.toNanos() << Math.min(look, 2)));
      Map<String, LedgerSummary> earlier = ledger;
      ledger = ledger();
      if (ledger.values().stream()
          .anyMatch(
              entry ->
                  hasMoved(earlier.get(entry.topic()), entry)
                      && (entry.snapshotting() || entry.sourceTimeMs() <= endedMs))) {
        quietSince = System.nanoTime();
        untilCommit = null;
      }
      Duration overdue = Duration.ofNanos(System.nanoTime() - quietSince).minus(wait);
      if (untilCommit == null && !overdue.isNegative()) {
        untilCommit = untilCommit();
      }
      boolean last =
          (untilCommit != null && overdue.compareTo(untilCommit) >= 0)
              || System.nanoTime() - began >= wait.plus(LONGEST_BACKLOG).toNanos();
      // Reading the source is dear, and most suspects need only the mirror to move.
      boolean atSource = last || look == 1;
      passed.stream()
          .filter(TableVerification::hasSuspects)
          .forEach(verification -> verification.lookAgain(atSource));
      if (last) {
        awaitsCommit = untilCommit != null && overdue.compareTo(untilCommit) < 0;
        passed.forEach(MirrorVerifier::watchChanging);
        return;
      }
    }
  }

  /**
   * How much longer a change that has reached a lake's sink may wait there. An idle sink commits at
   * once. The latest change that it has applied is at most one interval older than its last commit.
   */
  private Duration untilCommit() {
    Duration interval = pair.sink().commitInterval();
    if (interval.isZero()) {
      return interval;
    }
    long latestMs =
        pair.entries(sink, all).stream().mapToLong(LedgerSummary::sourceTimeMs).max().orElse(0);
    Duration left = interval.multipliedBy(2).plusMillis(latestMs - source.clockMicros() / 1000);
    return left.isNegative()
        ? Duration.ZERO
        : ObjectUtils.min(left, interval).plus(ObjectUtils.min(CommitWait.WRITING, interval));
  }

  /** A held table's entry is written again and again, with no event applied. */
  private static boolean hasMoved(@Nullable LedgerSummary before, @Nullable LedgerSummary after) {
    if (before == null || after == null) {
      return !Objects.equals(before, after);
    }
    return before.seq() != after.seq() || !before.counts().equals(after.counts());
  }

  private static void watchChanging(TableVerification verification) {
    for (int look = 0; look < CHANGING_LOOKS && verification.isStillChanging(); look++) {
      LockSupport.parkNanos(LOOK_INTERVAL.toNanos());
      verification.lookAgain(true);
    }
  }

  private Map<String, LedgerSummary> ledger() {

    Map<String, LedgerSummary> byTopic = new HashMap<>();
    pair.ledger(sink, all).forEach(entry -> byTopic.put(entry.topic(), entry));
    return byTopic;
  }
}
