package io.rowtide.cli.run;

import io.rowtide.cli.ProgressLine;
import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cli.status.TableStatus;
import io.rowtide.cli.wording.CommandWording;
import io.rowtide.cli.worker.LocalWorker;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.admin.HeldStatusRefresher;
import io.rowtide.cluster.remedy.FaultReader;
import io.rowtide.cluster.remedy.RecordedFault;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.MirrorSnapshot;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.cluster.status.MirroredTables;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.retry.Retry;
import io.rowtide.core.settings.Settings;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Watches a run's connectors from their start until the run is to end. */
final class RunMonitor implements AutoCloseable {
  private static final Duration CATCHING_UP = Duration.ofMillis(400);
  private static final Duration FOLLOWING = Duration.ofSeconds(2);

  /** How long a ledger may be unreadable before that is news. */
  private static final Duration QUIET = Duration.ofMinutes(1);

  /** A sink keeps the command out of a DuckDB file for as long as it is busy. */
  private static final Duration LONGEST_BUSY = Duration.ofHours(12);

  private final FaultReader reader;
  private final LocalRun.Options options;
  private final CommandWording wording;
  private final ProgressLine progress;
  private final FaultNotices notices;
  private final LossMender mender;
  private final HeldStatusRefresher refresher;
  private final ConnectorFailures failures;
  private final Set<String> refusedSources;
  private final Set<String> toldTrouble = new HashSet<>();
  private final Set<String> tracesLookedInto = new HashSet<>();
  private List<MirroredTable> held = List.of();
  private Instant lastRead = Instant.now();

  /** It must be made before the connectors are resumed, and given the mirrors as they are then. */
  RunMonitor(
      FaultReader reader,
      LocalRun.Options options,
      List<MirroredTable> inherited,
      Set<String> refusedSources,
      CommandWording wording,
      Supplier<ReplicationFile> currentFile,
      PrintWriter out) {
    this.reader = reader;
    this.options = options;
    this.wording = wording;
    progress = new ProgressLine(out);
    notices = new FaultNotices(wording, progress::print, inherited, Instant.now());
    mender = new LossMender(reader.cluster(), options.mendsLosses(), currentFile, progress::print);
    refresher = new HeldStatusRefresher(reader.cluster());
    failures = new ConnectorFailures(wording, progress::print);
    this.refusedSources = refusedSources;
  }

  /** Whether the run is to end, with each table caught up or waiting for a person. */
  boolean isOver(CatchUpTracker catchUp) {
    return options.once() && catchUp.isDoneBut(held, failures.connectors());
  }

  /** Waits a moment, reads the mirrors, and deals with their faults. */
  List<MirroredTable> next(CatchUpTracker catchUp, LocalWorker worker) {
    if (catchUp.isDoneBut(held, failures.connectors())) {
      LockSupport.parkNanos(FOLLOWING.toNanos());
    } else {
      worker.awaitProgress(CATCHING_UP);
    }
    List<DeployedConnector> connectors = reader.cluster().connectors(reader.connectors());
    MirroredTables reading = reader.cluster().read(connectors, reader.resolver());
    seeConnectors(reading);
    List<MirroredTable> mirrors = chosen(reading);
    if (hidesHeldTables(mirrors)) {
      // Connect shows only faults that a task has found, so there is nothing to wait for.
      RecordedFault.of(chosen(reader.read())).forEach(this::needsPerson);
    }
    // No snapshot mends the table of a task that has failed.
    List<MirroredTable> served =
        mirrors.stream()
            .filter(each -> !failures.connectors().contains(each.sourceName()))
            .toList();
    mender.see(served);
    held =
        notices.confirmed(served).stream()
            .filter(fault -> needsPerson(fault) && !isWidening(fault))
            .flatMap(fault -> fault.mirrors().stream())
            .filter(MirroredTable::isHeld)
            .distinct()
            .toList();
    return mirrors;
  }

  void showProgress(CatchUpTracker catchUp, List<MirroredTable> mirrors) {
    Optional<MirroredTable> unread =
        mirrors.stream().filter(each -> each.ledgerProblem() != null).findAny();
    lastRead = unread.isEmpty() ? Instant.now() : lastRead;
    Duration unreadable = Duration.between(lastRead, Instant.now());
    if (options.once() && unread.isPresent() && unreadable.compareTo(patience(unread.get())) > 0) {
      throw new UserException(String.valueOf(unread.get().ledgerProblem()));
    }
    List<MirrorSnapshot> snapshots =
        mirrors.stream().flatMap(each -> MirrorSnapshot.of(each).stream()).toList();
    List<String> down =
        Stream.concat(refusedSources.stream(), failures.sources().stream()).toList();
    progress.show(
        (snapshots.stream().anyMatch(each -> each.rowsPerSecond() != null)
                ? "Snapshot: " + MirrorSnapshot.words(snapshots)
                : catchUp.progress(held.size()))
            + (down.isEmpty() ? "" : ". Not running: " + TableStatus.abridged(down))
            + unread
                .filter(unused -> unreadable.compareTo(QUIET) > 0)
                .map(mirror -> ". " + mirror.ledgerProblem())
                .orElse(""));
  }

  /**
   * Tells of the faults that are left once the connectors have stopped, and returns the tables that
   * have any, and the sources that have failed. A connector that has stopped no longer shows an
   * outage.
   */
  List<String> troubled(List<MirroredTable> last) {
    List<RecordedFault> faults = RecordedFault.of(last);
    faults.forEach(notices::tell);
    Stream<String> tables =
        Stream.concat(held.stream(), faults.stream().flatMap(fault -> fault.mirrors().stream()))
            .map(mirror -> wording.about(mirror.topic()).name(mirror.table()));
    return Stream.concat(tables, failures.sources().stream()).distinct().toList();
  }

  List<MirroredTable> chosen(MirroredTables reading) {
    return reading.all().stream().filter(options.streams()).toList();
  }

  /** To end the run would roll that work back, and the next run would begin it again. */
  private static boolean isWidening(RecordedFault fault) {
    return fault.connector().isSink() && fault.fault().kind() == FaultKind.LONG_WAIT;
  }

  private boolean needsPerson(RecordedFault fault) {
    if (mender.mends(fault)) {
      notices.tellMending(fault);
      return false;
    }
    notices.tell(fault);
    return true;
  }

  /** Trouble that no table shows would be waited for without end. */
  private void seeConnectors(MirroredTables reading) {
    Map<DeployedConnector, String> unshown = new LinkedHashMap<>();
    for (DeployedConnector source : reading.connectors()) {
      if (source.isSource() && source.failure().isEmpty()) {
        reading.unshownTrouble(source, wording).ifPresent(why -> unshown.put(source, why));
      }
    }
    Map<DeployedConnector, String> stuck = new LinkedHashMap<>(unshown);
    stuck.keySet().removeIf(source -> !options.once() || onlyWaits(reading, List.of(source)));
    failures.see(reading, stuck);
    refresher.refresh(reading);
    List<String> trouble =
        new ArrayList<>(refresher.unrecordedFaults(HeldStatusRefresher.LONG_STALL));
    if (options.once() && !onlyWaits(reading, reading.connectors())) {
      UserException.throwIfAny(trouble);
    }
    unshown.keySet().removeAll(stuck.keySet());
    trouble.addAll(unshown.values());
    trouble.stream().filter(toldTrouble::add).forEach(progress::print);
  }

  private static boolean onlyWaits(MirroredTables reading, List<DeployedConnector> connectors) {
    List<Fault> faults =
        connectors.stream()
            .flatMap(each -> reading.faultsOf(each).orElse(List.of()).stream())
            .toList();
    return !faults.isEmpty() && faults.stream().allMatch(fault -> fault.kind() == FaultKind.WAIT);
  }

  /** Whether a sink shows new trouble, and is too busy to let its ledger be read. */
  private boolean hidesHeldTables(List<MirroredTable> mirrors) {
    return mirrors.stream()
        .filter(mirror -> mirror.isLedgerBusy() && !mirror.isHeld())
        .flatMap(mirror -> Objects.requireNonNull(mirror.sink()).heldTablesTrace().stream())
        .anyMatch(tracesLookedInto::add);
  }

  private static Duration patience(MirroredTable unread) {
    Map<String, String> sink = Objects.requireNonNull(unread.sink()).config().settings();
    return unread.isLedgerBusy()
        ? LONGEST_BUSY
        : new Settings(List.of(Retry.TIMEOUT), sink).get(Retry.TIMEOUT).plus(QUIET);
  }

  @Override
  public void close() {
    progress.close();
  }
}
