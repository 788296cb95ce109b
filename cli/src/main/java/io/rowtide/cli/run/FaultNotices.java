package io.rowtide.cli.run;

import io.rowtide.cli.wording.CommandWording;
import io.rowtide.cluster.remedy.RecordedFault;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.sink.ledger.LedgerStatus;
import io.rowtide.sink.ledger.LedgerSummary;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Tells the user of a run about each fault once, and again when its tables go on. */
final class FaultNotices {
  /** A fault may pass by itself, as a gap does that a replay closes. */
  private static final Duration SETTLING = Duration.ofSeconds(2);

  /** One that an earlier run has left may be gone, and the tasks need time to find that out. */
  private static final Duration REJUDGING = Duration.ofSeconds(20);

  /** An outage's cause changes from try to try, and is no news. */
  private record Key(String connector, String subject, FaultKind kind, List<Remedy> remedies) {
    static Key of(RecordedFault recorded) {
      return new Key(
          recorded.connector().name(),
          recorded.subject(),
          recorded.fault().kind(),
          recorded.fault().remedies());
    }
  }

  private final CommandWording wording;
  private final Consumer<String> out;
  private final Instant began;
  private final Set<Key> inherited;
  private final Map<Key, Instant> firstSeen = new HashMap<>();
  private final Map<Key, RecordedFault> told = new LinkedHashMap<>();
  private final Set<Key> mending = new HashSet<>();
  private final Set<Fault> warned = new HashSet<>();

  /** {@code inherited} has the mirrors as they were before the connectors began to run. */
  FaultNotices(
      CommandWording wording, Consumer<String> out, List<MirroredTable> inherited, Instant began) {
    this.wording = wording;
    this.out = out;
    this.began = began;
    this.inherited = RecordedFault.of(inherited).stream().map(Key::of).collect(Collectors.toSet());
  }

  /** Returns the faults that this run's tasks can be taken to have found. */
  List<RecordedFault> confirmed(List<MirroredTable> mirrors) {
    List<RecordedFault> faults = RecordedFault.of(mirrors);
    Set<Key> present = faults.stream().map(Key::of).collect(Collectors.toSet());
    if (mirrors.stream().allMatch(mirror -> mirror.ledgerProblem() == null)) {
      firstSeen.keySet().retainAll(present);
    }
    tellResumed(mirrors, present);
    mirrors.forEach(mirror -> mirror.warning().ifPresent(this::warn));
    return faults.stream().filter(this::isConfirmed).toList();
  }

  private void warn(Fault warning) {
    if (began.plus(REJUDGING).isBefore(Instant.now()) && warned.add(warning)) {
      out.accept("Warning: " + wording.message(warning));
    }
  }

  private boolean isConfirmed(RecordedFault fault) {
    Key key = Key.of(fault);
    Duration wait = inherited.contains(key) && !isHeldAnew(fault) ? REJUDGING : SETTLING;
    return firstSeen
        .computeIfAbsent(key, unused -> Instant.now())
        .plus(wait)
        .isBefore(Instant.now());
  }

  private boolean isHeldAnew(RecordedFault fault) {
    LedgerSummary entry = fault.mirrors().get(0).ledger();
    LedgerStatus.Hold hold = entry == null ? null : entry.status().hold();
    return fault.connector().isSink() && hold != null && hold.confirmedMs() >= began.toEpochMilli();
  }

  /** Tells of a fault that waits for a person, unless that has been done. */
  void tell(RecordedFault fault) {
    Key key = Key.of(fault);
    boolean wasMending = mending.remove(key);
    if (told.put(key, fault) == null || wasMending) {
      boolean isRunnable =
          fault.fault().remedies().stream().anyMatch(each -> !fault.runnableSteps(each).isEmpty());
      out.accept(
          (isHeld(fault) ? "Holding %s. %s" : "%s: %s")
                  .formatted(fault.subject(), wording.about(fault.topic()).message(fault.fault()))
              + (isRunnable && isHeld(fault)
                  ? "\nTo carry out a remedy, run "
                      + wording.about(fault.topic()).command("resolve", fault.fault().table())
                  : ""));
    }
  }

  void tellMending(RecordedFault fault) {
    Key key = Key.of(fault);
    told.put(key, fault);
    if (mending.add(key)) {
      out.accept(
          "%s%nMending that with a new snapshot of %s."
              .formatted(fault.fault().cause(), fault.subject()));
    }
  }

  /** A source's faults are also missing for a moment after its config has changed. */
  private void tellResumed(List<MirroredTable> mirrors, Set<Key> present) {
    Set<String> resumed = new LinkedHashSet<>();
    for (Key key : List.copyOf(told.keySet())) {
      RecordedFault fault = Objects.requireNonNull(told.get(key));
      List<MirroredTable> now = fault.mirrorsAmong(mirrors);
      if (!present.contains(key) && (now.isEmpty() || now.stream().anyMatch(FaultNotices::flows))) {
        told.remove(key);
        mending.remove(key);
        if (isHeld(fault) && !now.isEmpty()) {
          resumed.add(fault.subject());
        }
      }
    }
    resumed.forEach(subject -> out.accept("Resumed %s.".formatted(subject)));
  }

  private static boolean flows(MirroredTable mirror) {
    return !mirror.isHeld()
        && mirror.ledgerProblem() == null
        && !mirror.awaitsSnapshotStart()
        && mirror.connectors().allMatch(DeployedConnector::isRunning);
  }

  private static boolean isHeld(RecordedFault fault) {
    return fault.mirrors().stream().anyMatch(MirroredTable::isHeld);
  }
}
