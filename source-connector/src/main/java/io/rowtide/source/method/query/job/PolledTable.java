package io.rowtide.source.method.query.job;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Shape;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.emit.CapturedTable;
import io.rowtide.source.capture.index.IndexFile;
import io.rowtide.source.capture.index.RowIds;
import io.rowtide.source.capture.index.TableIndex;
import io.rowtide.source.capture.metrics.SourceMeter;
import io.rowtide.source.capture.offset.PollingState;
import io.rowtide.source.capture.offset.TableState;
import io.rowtide.source.capture.transform.HiddenColumnGuard;
import io.rowtide.source.method.query.QuerySettings;
import io.rowtide.source.method.query.plan.PollingPlan;
import io.rowtide.source.read.PageSize;
import io.rowtide.source.settings.SourceSettings;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One table's state in query capture, kept in step with its plan. */
public final class PolledTable {
  private static final Logger log = LoggerFactory.getLogger(PolledTable.class);

  private final CapturedTable captured;
  private final TableIndex index;
  private final PageSize pageSize;
  private PollingPlan plan;
  private Shape eventShape;
  private PollScheduler agenda;
  private @Nullable Watermark watermark;
  private List<String> identity;

  /** A table with no stored state is joining. */
  public PolledTable(
      PollingPlan plan,
      @Nullable TableState stored,
      IndexFile file,
      long nowMicros,
      SourceMeter meter) {
    Settings settings = plan.settings();
    this.plan = plan;
    eventShape = plan.shape();
    captured =
        stored == null
            ? CapturedTable.joining(plan.id(), settings, meter)
            : new CapturedTable(stored, settings, meter);
    index = file.table(plan.id(), captured.state().last());
    pageSize =
        new PageSize(
            plan.get(QuerySettings.BATCH_ROWS).intValue(),
            settings.get(SourceSettings.BUFFER_BYTES) / 4);
    PollingState polling =
        stored == null || stored.polling() == null
            ? PollScheduler.unloaded(nowMicros)
            : stored.polling();
    agenda = new PollScheduler(plan, polling);
    identity = polling.identity();
    startWatermarkAt(polling.watermark());
  }

  /** Takes the latest plan. Returns whether any job that is under way must begin again. */
  boolean follow(PollingPlan latest, HiddenColumnGuard guard, long nowMicros) {
    plan = latest;
    TableState was = captured.state();
    String version = plan.get(SourceSettings.SNAPSHOT_VERSION);
    String basis = plan.basis() + ".";
    String fingerprint = basis + plan.content();
    boolean refreshes = plan.mode() == QuerySettings.Mode.FULL_REFRESH;
    boolean newVersion = !was.version().isEmpty() && !was.version().equals(version);
    boolean asked = newVersion || (!was.version().isEmpty() && guard.transformsChanged(was));
    if (!was.fingerprint().startsWith(basis)) {
      agenda.unload(nowMicros);
      resetWatermark();
      index.clear();
      captured.resumeAt(refreshes ? null : List.of());
    } else if (!was.fingerprint().equals(fingerprint)) {
      agenda.outdate();
      captured.resumeAt(captured.awaitsSnapshot() ? List.of() : null);
    }
    if (asked) {
      log.info("Snapshot of {} is due: snapshot.version or its transforms changed.", plan.id());
      captured.resumeAt(List.of());
      agenda.demandScan();
    }
    followColumns(newVersion);
    captured.follow(eventShape);
    if (!refreshes) {
      captured.chain().setScope(plan.keepsDeletedRows() ? Scope.KEEP : Scope.SWEEP);
    }
    captured.describe(version, fingerprint, guard.transformsOf(plan.id()));
    return asked || !was.fingerprint().equals(fingerprint);
  }

  /** A row's id rests on the columns of its first load, so that adding one does not add rows. */
  private void followColumns(boolean mayStartAfresh) {
    eventShape = plan.appends() ? RowIds.keyed(plan.shape()) : plan.shape();
    index.follow(eventShape);
    List<String> names = plan.shape().columns().stream().map(RowIds::label).toList();
    if (!plan.appends() || (!identity.isEmpty() && names.containsAll(identity))) {
      return;
    } else if (!identity.isEmpty() && !mayStartAfresh) {
      throw new ConnectException(
          "%s has no key, so its rows are told apart by the columns %s, and one of them is gone or retyped. Each row would be appended again. Rename or drop its mirror, then set %s to a new value."
              .formatted(
                  plan.id(),
                  identity,
                  Settings.overrideKey(SourceSettings.SNAPSHOT_VERSION, plan.id())));
    }
    identity = names;
  }

  /** The job that reads more than the latest rows, if one is due. */
  @Nullable QueryJob nextScan(Work work, long allScansMicros) {
    captured.meter().runsEvery(agenda.intervalSeconds(allScansMicros));
    if (!agenda.callsForScan(work.now(), allScansMicros)) {
      return agenda.callsForBackfill() ? new Backfill(this, work) : null;
    } else if (plan.mode() == QuerySettings.Mode.FULL_REFRESH) {
      return new Refresh(this, work);
    }
    return captured.awaitsSnapshot() || !index.isWhole()
        ? new Snapshot(this, work)
        : new Comparison(this, work);
  }

  @Nullable QueryJob nextPoll(Work work) {
    if (!agenda.isPollDue(work.now())) {
      return null;
    }
    return plan.versions()
        .<QueryJob>map(versions -> new VersionPoll(this, work, versions))
        .orElseGet(() -> new CursorPoll(this, work));
  }

  TableState state() {
    captured.caughtUpTo(agenda.asOf());
    return captured
        .state()
        .with(agenda.state(watermark == null ? Watermark.BOTTOM : watermark.stored(), identity));
  }

  void resetWatermark() {
    startWatermarkAt(Watermark.BOTTOM);
  }

  void startWatermarkAt(long cursor) {
    watermark =
        plan.mode() == QuerySettings.Mode.INCREMENTAL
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

  PageSize pageSize() {
    return pageSize;
  }

  PollScheduler agenda() {
    return agenda;
  }

  Watermark watermark() {
    return Objects.requireNonNull(watermark, "this mode has no watermark");
  }
}
