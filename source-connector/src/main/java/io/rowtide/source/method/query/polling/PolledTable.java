package io.rowtide.source.method.query.polling;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Shape;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.source.capture.index.IndexFile;
import io.rowtide.source.capture.index.RowIds;
import io.rowtide.source.capture.index.TableIndex;
import io.rowtide.source.capture.masking.HiddenColumnGuard;
import io.rowtide.source.capture.offset.PollingState;
import io.rowtide.source.capture.offset.TableState;
import io.rowtide.source.capture.snapshot.ReadThrottle;
import io.rowtide.source.capture.snapshot.ScanRunner;
import io.rowtide.source.capture.table.CapturedTable;
import io.rowtide.source.capture.table.SnapshotState;
import io.rowtide.source.method.query.Extraction;
import io.rowtide.source.method.query.QuerySettings;
import io.rowtide.source.method.query.plan.PollingPlan;
import io.rowtide.source.read.PageSize;
import io.rowtide.source.read.TableFaultException;
import io.rowtide.source.settings.SourceSettings;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One table's state in query capture, kept in step with its plan. */
final class PolledTable {
  private static final Logger log = LoggerFactory.getLogger(PolledTable.class);

  private final CapturedTable captured;
  private final TableIndex index;
  private final PageSize pollPageSize;
  private final PageSize scanPageSize;
  private final VersionLag versionLag = new VersionLag();
  private PollingPlan plan;
  private Shape eventShape;
  private PollScheduler scheduler;
  private @Nullable Watermark watermark;
  private List<String> identity;

  /**
   * An extracted table's columns are known only once it is read, so its identity waits for that.
   */
  private boolean startsAfresh;

  PolledTable(PollingPlan plan, CapturedTable captured, IndexFile file, long nowMicros) {
    this.plan = plan;
    this.captured = captured;
    eventShape = plan.shape();
    index = file.table(plan.id(), captured.chain().last());
    captured.setIndex(plan.mode() == QuerySettings.Mode.FULL_REFRESH ? null : index);
    long rows = plan.get(QuerySettings.BATCH_ROWS);
    long bytes = SourceSettings.chunkBytes(plan.settings());
    pollPageSize = new PageSize((int) rows, bytes);
    scanPageSize = new PageSize(ReadThrottle.chunkRows(plan.settings(), rows), bytes);
    PollingState polling =
        Objects.requireNonNullElse(captured.state().polling(), PollScheduler.unloaded(nowMicros));
    scheduler = new PollScheduler(plan, polling);
    identity = polling.identity();
    startsAfresh = plan.extraction().isPresent() && polling.columns().isEmpty();
    startWatermarkAt(polling.watermark());
  }

  /** Takes the latest plan. Returns whether any scan that is under way must begin again. */
  boolean follow(PollingPlan latest, HiddenColumnGuard guard, long nowMicros) {
    plan = latest;
    TableState was = captured.state();
    SnapshotState snapshot = captured.snapshot();
    String version = plan.get(SourceSettings.SNAPSHOT_VERSION);
    String fingerprint = plan.fingerprint();
    boolean refreshes = plan.mode() == QuerySettings.Mode.FULL_REFRESH;
    boolean newVersion = !was.version().isEmpty() && !was.version().equals(version);
    boolean asked = newVersion || (!was.version().isEmpty() && guard.transformsChanged(was));
    if (!plan.hasSameBasis(was.fingerprint())) {
      scheduler.unload(nowMicros);
      startWatermarkAt(Watermark.BOTTOM);
      index.clear();
      if (refreshes) {
        snapshot.finish();
      } else {
        snapshot.restart();
      }
    } else if (!was.fingerprint().equals(fingerprint)) {
      scheduler.outdate();
      index.setBookmarks(Map.of());
      if (snapshot.isPending()) {
        snapshot.restart();
      }
    }
    if (asked) {
      log.info("Snapshot of {} is due: snapshot.version or its transforms changed.", plan.id());
      demandSnapshot();
    }
    // A hold leaves no fingerprint, and the mirror keeps what was loaded.
    if (asked || (!was.fingerprint().isEmpty() && !plan.hasSameBasis(was.fingerprint()))) {
      plan.extraction().ifPresent(Extraction::forgetLoaded);
      saveProgress();
    }
    startsAfresh |= newVersion && plan.extraction().isPresent();
    followColumns(newVersion || startsAfresh);
    captured.columns().follow(eventShape);
    if (!refreshes) {
      captured.chain().setScope(plan.keepsDeletedRows() ? Scope.KEEP : Scope.SWEEP);
    }
    snapshot.describe(version, fingerprint, guard.transformsOf(plan.id()));
    return asked || !was.fingerprint().equals(fingerprint);
  }

  /** A row's id rests on the columns of its first load, so that adding one does not add rows. */
  private void followColumns(boolean mayStartAfresh) {
    eventShape = plan.eventShape();
    index.follow(eventShape);
    List<String> names = plan.shape().columns().stream().map(RowIds::label).toList();
    if (!plan.appends() || (!identity.isEmpty() && names.containsAll(identity))) {
      return;
    } else if (!identity.isEmpty() && !mayStartAfresh) {
      throw TableFaultException.of(
          plan.id(),
          "it has no key, so its rows are told apart by the columns %s, and one of them is gone or retyped. Each row would be appended again."
              .formatted(identity),
          Remedy.of(RemedyStep.manual("rename or drop its mirror"), RemedyStep.RESNAPSHOT));
    }
    identity = names;
  }

  /** Settles the table's columns, before the rows of an extraction are sent. */
  void adoptColumns(Extraction extraction) {
    extraction.adoptColumns();
    startsAfresh = false;
  }

  /** Calls for a snapshot under any schedule. */
  void demandSnapshot() {
    captured.snapshot().restart();
    scheduler.demandScan();
  }

  /** Starts the scan that reads more than the latest rows, if one is due. */
  void startDueScan(ScanRunner scans, QueryContext context, long allScansMicros) {
    if (scans.isScanning(captured)) {
      return;
    }
    captured.meter().runsEvery(scheduler.intervalSeconds(allScansMicros));
    Extraction extraction = plan.table().extraction();
    if (extraction != null) {
      ExtractRuns.advance(this, extraction, scans, context, allScansMicros);
    } else if (!scheduler.callsForScan(context.now(), allScansMicros)) {
      if (scheduler.callsForBackfill()) {
        scans.resend(captured, new BackfillQuery(this, context));
      }
    } else if (plan.mode() == QuerySettings.Mode.FULL_REFRESH) {
      scans.snapshot(captured, new RefreshQuery(this, context));
    } else if (captured.snapshot().isPending() || !index.isWhole()) {
      scans.snapshot(captured, new SnapshotQuery(this, context));
    } else {
      scans.compare(captured, new ComparisonQuery(this, context));
    }
  }

  void startDuePoll(ScanRunner polls, QueryContext context) {
    if (watermark != null && !polls.isScanning(captured) && scheduler.isPollDue(context.now())) {
      polls.sendDifferences(
          captured,
          plan.versions()
              .<ScanQuery>map(versions -> new VersionPoll(this, context, versions))
              .orElseGet(() -> new CursorPoll(this, context)));
    }
  }

  /** Puts its schedule and watermark where the next checkpoint will find them. */
  void saveProgress() {
    captured.setPolling(
        scheduler.state(
            watermark == null ? Watermark.BOTTOM : watermark.stored(),
            identity,
            plan.extraction().map(Extraction::stored).orElse(List.of())));
  }

  /**
   * An index that was emptied for a snapshot is left out until an event shows that in the offset.
   */
  Optional<IndexFile.Reached> indexToKeep() {
    return List.of().equals(captured.state().cursor())
        ? Optional.empty()
        : Optional.of(new IndexFile.Reached(plan.id(), captured.chain().last(), index));
  }

  void startWatermarkAt(long cursor) {
    watermark =
        plan.mode() == QuerySettings.Mode.INCREMENTAL && plan.cursor() != null
            ? new Watermark(
                plan.requireCursor().cursorType(), plan.get(QuerySettings.LOOKBACK), cursor)
            : null;
  }

  RowIds rowIds() {
    return index.rowIds(plan.shape(), identity);
  }

  PollingPlan plan() {
    return plan;
  }

  Shape eventShape() {
    return eventShape;
  }

  CapturedTable captured() {
    return captured;
  }

  TableIndex index() {
    return index;
  }

  PageSize pageSize(boolean ofPoll) {
    return ofPoll ? pollPageSize : scanPageSize;
  }

  PollScheduler scheduler() {
    return scheduler;
  }

  VersionLag versionLag() {
    return versionLag;
  }

  Watermark watermark() {
    return Objects.requireNonNull(watermark, "this mode has no watermark");
  }
}
