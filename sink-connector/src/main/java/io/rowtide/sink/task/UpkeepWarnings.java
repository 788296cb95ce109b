package io.rowtide.sink.task;

import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.FaultEntries;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.LedgerStatus;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.Shard;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.store.UpkeepReport;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has the ledger tell of a mirror that its store keeps failing to tidy. The mirror's rows are still
 * right, so that holds nothing. The warning outlasts a restart, until upkeep succeeds.
 */
final class UpkeepWarnings {
  private static final Logger log = LoggerFactory.getLogger(UpkeepWarnings.class);

  /** So many turns in a row can meet a rival or an outage before a person is told. */
  private static final int QUIET_FAILURES = 2;

  private final Settings settings;
  private final FaultEntries faults;

  UpkeepWarnings(Settings settings) {
    this.settings = settings;
    faults = new FaultEntries(settings);
  }

  /**
   * Returns whether an entry has such a warning now.
   *
   * @param ledger every entry of its partition
   */
  boolean follow(MirrorStore store, LedgerEntry entry, List<LedgerEntry> ledger) {
    if (store.indexes().isPresent()) {
      return false;
    }
    Optional<Fault> recorded = faults.warningOf(entry.stream(), ledger);
    Optional<Fault> warning =
        entry.status().is(LedgerStatus.RELEASED)
            ? Optional.empty()
            : store
                .forShard(Shard.of(settings, entry.stream()))
                .watchUpkeep(entry.mirror())
                .map(report -> judge(entry, report, recorded))
                .orElse(recorded);
    try {
      if (!warning.map(Fault::message).equals(recorded.map(Fault::message))) {
        faults.warn(store, entry, warning.map(LedgerStatus::upkeepFailing));
      }
    } catch (StoreException | TableBlockedException failure) {
      log.warn("The ledger cannot record the state of upkeep: {}", failure.getMessage());
    }
    return warning.isPresent();
  }

  private static Optional<Fault> judge(
      LedgerEntry entry, UpkeepReport report, Optional<Fault> recorded) {
    if (report.failures() <= QUIET_FAILURES) {
      return recorded.filter(unused -> report.failures() > 0);
    }
    return Optional.of(
        Fault.of(
            FaultKind.UNUSABLE_MIRROR,
            entry.stream().table(),
            "The upkeep of %s, the mirror of %s, keeps failing. %s"
                .formatted(entry.mirror(), entry.stream().table(), report.cause()),
            Remedy.of(
                RemedyStep.manual("put that right, and the sink tries again within a minute"))));
  }
}
