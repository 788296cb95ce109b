package io.rowtide.source.method.query.polling;

import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.emit.RecordQueue;
import io.rowtide.source.capture.hold.TableHolds;
import io.rowtide.source.capture.index.IndexFile;
import io.rowtide.source.capture.loop.CaptureLoop;
import io.rowtide.source.capture.loop.CaptureStarter;
import io.rowtide.source.capture.loop.CapturedTables;
import io.rowtide.source.capture.offset.Checkpoint;
import io.rowtide.source.capture.offset.LogOffset;
import io.rowtide.source.capture.offset.OffsetOrigin;
import io.rowtide.source.capture.offset.ResumeFailure;
import io.rowtide.source.capture.offset.RuleState;
import io.rowtide.source.capture.offset.StoredOffsets;
import io.rowtide.source.capture.offset.TableState;
import io.rowtide.source.capture.table.CapturedTable;
import io.rowtide.source.method.query.PolledSource;
import io.rowtide.source.method.query.QuerySettings;
import io.rowtide.source.settings.SourceSettings;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts query capture on each connection. Its chains, tables and index outlast them all. */
public final class QueryCaptureStarter implements CaptureStarter<PolledSource> {
  private static final Logger log = LoggerFactory.getLogger(QueryCaptureStarter.class);
  private static final String METHOD = "query";

  /**
   * What outlasts a connection.
   *
   * @param mustClaim whether an offset that names the index file must be stored before any event
   */
  record State(
      IndexFile file,
      CapturedTables tables,
      Map<CapturedTable, PolledTable> polled,
      boolean mustClaim) {
    Checkpoint sent() {
      return tables.emitter().checkpoint();
    }
  }

  private final Settings settings;
  private final StoredOffsets stored;
  private final RecordQueue queue;
  private final TableHolds holds;
  private @Nullable PolledSource source;
  private @Nullable State state;

  public QueryCaptureStarter(Settings settings, StoredOffsets stored, RecordQueue queue) {
    this.settings = settings;
    this.stored = stored;
    this.queue = queue;
    holds = new TableHolds(settings);
  }

  @Override
  public TableHolds holds() {
    return holds;
  }

  @Override
  public CaptureLoop<?> start(PolledSource connected) throws SQLException {
    source = connected;
    OffsetOrigin here =
        OffsetOrigin.of(METHOD, settings, connected.origin(), connected.identity(), "");
    if (state != null && here.checkResume(state.sent().offset()).isPresent()) {
      State former = state;
      // The state must outlast a wait for the right database.
      requireFreshStartAllowed(here, former.sent());
      state = null;
      former.file().abandon();
      state = open(here, Optional.of(former.sent()));
    } else if (state == null) {
      Optional<Checkpoint> known = stored.read();
      known.ifPresent(from -> requireFreshStartAllowed(here, from));
      state = open(here, known);
    }
    return new QueryCapture(settings, connected, state, stored, queue);
  }

  private void requireFreshStartAllowed(OffsetOrigin here, Checkpoint from) {
    String version = settings.get(SourceSettings.SNAPSHOT_VERSION);
    here.checkResume(from.offset())
        .ifPresent(found -> found.requireFreshStartAllowed(from, version));
  }

  private State open(OffsetOrigin here, Optional<Checkpoint> known) {
    String version = settings.get(SourceSettings.SNAPSHOT_VERSION);
    Optional<ResumeFailure> failure = known.flatMap(from -> here.checkResume(from.offset()));

    Optional<Checkpoint> resumed = known.filter(from -> failure.isEmpty() && !isStale(from));
    String fileId = resumed.map(QueryCaptureStarter::fileOf).orElse("");
    IndexFile file = new IndexFile(settings, fileId);
    String origin = new OffsetOrigin(METHOD, here.url(), here.database(), file.id()).origin();
    long now = clockMicros();
    long lineage =
        resumed
            .map(Checkpoint::lineage)
            .orElse(Math.max(now, known.map(Checkpoint::lineage).orElse(0L) + 1));
    // All this task's events are placed at its start, so a stale task's are older than these.
    LogOffset offset =
        new LogOffset(
            origin, Math.max(now, resumed.map(from -> from.offset().log()).orElse(0L) + 1), 0);
    List<TableState> tables = resumed.map(Checkpoint::tables).orElse(List.of());
    // Another worker may hold the file that the offset names. If we sent events and died before an
    // offset was stored, it would trust that file, though the mirror had moved on.
    boolean mustClaim =
        !file.id().equals(fileId)
            && !SourceSettings.isFenced(settings)
            && tables.stream()
                .anyMatch(
                    table ->
                        settings.get(QuerySettings.MODE, table.table())
                            != QuerySettings.Mode.FULL_REFRESH);
    if (mustClaim) {
      log.info(
          "The index is not on this worker. Polls go on once Connect has stored an offset, and each table's next comparison is a snapshot.");
    }
    RuleState rules = known.map(Checkpoint::rules).orElse(RuleState.NONE);
    List<TableState> first =
        resumed.isPresent()
            ? tables
            : known.map(old -> old.tablesAfresh(failure.isEmpty())).orElse(tables);
    Checkpoint start = new Checkpoint(lineage, offset, version, first, rules, "");
    CapturedTables captured =
        new CapturedTables(
            settings,
            Objects.requireNonNull(source).origin(),
            start,
            this::clockMicros,
            queue,
            holds);
    if (!file.id().equals(fileId) && (mustClaim || stored.indexClaim().isPresent())) {
      captured.emitter().claimIndex(file.id());
    }
    return new State(file, captured, new LinkedHashMap<>(), mustClaim);
  }

  /**
   * Whether a task stored it after it had been replaced. The sinks have dropped what that task sent
   * since, so neither its index nor its watermarks say what they have.
   */
  private boolean isStale(Checkpoint from) {
    boolean stale = stored.indexClaim().filter(file -> !file.equals(fileOf(from))).isPresent();
    if (stale) {
      log.warn("Starting afresh, with a snapshot of every table: a stale task stored the offset.");
    }
    return stale;
  }

  private static String fileOf(Checkpoint from) {
    return OffsetOrigin.parse(from.offset().origin()).methodState();
  }

  private long clockMicros() {
    return Objects.requireNonNull(source).clockMicros();
  }

  @Override
  public void finish(boolean orderly) {
    if (state != null && orderly) {
      List<IndexFile.Reached> kept =
          state.polled().values().stream().flatMap(table -> table.indexToKeep().stream()).toList();
      state.file().close(kept);
    } else if (state != null) {
      state.file().abandon();
    }
  }
}
