package io.rowtide.source.method.trigger;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.client.ControlConnection;
import io.rowtide.source.capture.client.JdbcSourceClient;
import io.rowtide.source.capture.metrics.RetainedLog;
import io.rowtide.source.capture.offset.Checkpoint;
import io.rowtide.source.capture.offset.LogOffset;
import io.rowtide.source.capture.offset.OffsetOrigin;
import io.rowtide.source.capture.offset.ResumeFailure;
import io.rowtide.source.capture.snapshot.Chunk;
import io.rowtide.source.capture.snapshot.LogPoint;
import io.rowtide.source.catalog.CapturableTables;
import io.rowtide.source.catalog.Cascades;
import io.rowtide.source.method.log.LogListener;
import io.rowtide.source.method.log.LogSource;
import io.rowtide.source.read.ReadableTable;
import io.rowtide.source.read.TableUnavailable;
import io.rowtide.source.settings.SourceSettings;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Presents a shadow table as a log. Its place is the number of the last batch, which counts from
 * the clock at each connection. Every row is read as it is now, on one thread, so each read sees
 * all that was emitted before it, and no chunk need wait.
 */
final class TriggerSource implements LogSource, JdbcSourceClient {
  private static final Logger log = LoggerFactory.getLogger(TriggerSource.class);
  private static final long LARGE_BACKLOG = 1_000_000;

  private final Settings settings;
  private final TriggerDialect triggers;
  private final TriggerInstaller installer;
  private final Map<String, TriggerTable> byTag = new HashMap<>();
  private final Map<TableId, TriggerTable> byName = new HashMap<>();
  private final Cascades cascades = new Cascades();
  private final Set<String> advised = new HashSet<>();
  private boolean locked;
  private boolean catalogStale;
  private boolean skipped;
  private @Nullable ShadowTable shadow;
  private ShadowTable.Header found = new ShadowTable.Header("", 0, 0);
  private @Nullable ShadowReader reader;
  private LogOffset offset = new LogOffset("", 0, 0);
  private long storedBatch;
  private long backlog;

  TriggerSource(Settings settings, TriggerDialect triggers) {
    this.settings = settings;
    this.triggers = triggers;
    installer = new TriggerInstaller(triggers, settings);
  }

  /** Triggers in the wrong database would fill a shadow table that nobody empties. */
  @Override
  public void checkDatabase(Supplier<Optional<Checkpoint>> last) throws SQLException {
    if (installer.isRemoving() || triggers.inspect(new Problems(), false).shadow().isPresent()) {
      return;
    }
    OffsetOrigin here = offsetOrigin();
    Optional<Checkpoint> from = last.get();
    String version = settings.get(SourceSettings.SNAPSHOT_VERSION);
    from.flatMap(checkpoint -> here.checkResume(checkpoint.offset()))
        .ifPresent(failure -> failure.requireFreshStartAllowed(from.orElseThrow(), version));
  }

  @Override
  public CapturableTables checkCatalog() throws SQLException {
    if (!locked) {
      triggers.lock();
      locked = true;
    }
    Problems problems = new Problems();
    TriggerDialect.Installation installation = installer.inspect(problems, false);
    List<TriggerRepair> repairs =
        problems.withoutFaults().isEmpty() ? installer.ours(installation, problems) : List.of();
    if (!repairs.isEmpty()) {
      installer.run(repairs, installation, problems);
      installation = installer.inspect(problems, false);
    }
    problems.advice().stream().filter(advised::add).forEach(log::warn);
    follow(
        installation
            .shadow()
            .map(sql -> new ShadowTable(control().connection(), sql))
            .orElse(null));
    List<TriggerTable> tables =
        installation.tables().stream().map(table -> table.under(found.id())).toList();
    cascades.follow(tables);
    byTag.clear();
    byName.clear();
    for (TriggerTable table : tables) {
      byTag.put(TriggerNames.tag(table.shape()), table);
      byName.put(table.shape().table(), table);
    }
    catalogStale = false;
    return new CapturableTables(tables, problems);
  }

  private void follow(@Nullable ShadowTable latest) throws SQLException {
    shadow = latest;
    found = latest == null ? new ShadowTable.Header("", 0, 0) : latest.header();
    if (offset.log() != 0 && (reader == null || !reader.header().id().equals(found.id()))) {
      startAfter(offset.log());
    }
    backlog = latest == null ? 0 : latest.backlog();
    if (latest != null && backlog > LARGE_BACKLOG) {
      log.warn(
          "About {} changes wait in {}, which grows for as long as the connector is behind, paused or stopped.",
          backlog,
          latest.name());
    }
  }

  @Override
  public boolean isCatalogStale() {
    return catalogStale;
  }

  @Override
  public void startAfresh() throws SQLException {
    skipped = false;
    startAfter(0);
  }

  @Override
  public Optional<ResumeFailure> resume(LogOffset from, boolean isFrontier) throws SQLException {
    OffsetOrigin here = offsetOrigin();
    OffsetOrigin stored = OffsetOrigin.parse(from.origin());
    Optional<ResumeFailure> failure = here.checkResume(stored);
    if (failure.isEmpty() && shadow != null && found.batch() < from.log()) {
      failure =
          Optional.of(
              new ResumeFailure(
                  "the database has gone back to an earlier time, as after a restore or a failover.",
                  here.isSuccessorOf(stored)));
    }
    if (failure.isPresent() && !installer.isRemoving()) {
      return failure;
    }
    skipped = found.purged() > from.log();
    startAfter(from.log());
    return Optional.empty();
  }

  @Override
  public boolean hasSkipped() {
    return skipped;
  }

  private void startAfter(long batch) throws SQLException {
    long first = Math.max(clockMicros(), Math.max(batch, found.batch()) + 1);
    reader =
        shadow == null
            ? null
            : new ShadowReader(
                settings,
                shadow,
                new ShadowTable.Header(found.id(), first, found.purged()),
                this::clockMicros,
                waits());
    offset = new LogOffset(offsetOrigin().origin(), first, 0);
  }

  private OffsetOrigin offsetOrigin() throws SQLException {
    return offsetOrigin(settings, triggers, found.id());
  }

  static OffsetOrigin offsetOrigin(Settings settings, TriggerDialect triggers, String shadowId)
      throws SQLException {
    return OffsetOrigin.of(
        "trigger", settings, triggers.origin(), triggers.identity().holding(shadowId), "");
  }

  @Override
  public boolean poll(LogListener listener) throws SQLException {
    if (reader == null || catalogStale) {
      return false;
    }
    try {
      boolean more = reader.step(byTag, cascades, storedBatch, listener);
      offset = new LogOffset(offset.origin(), reader.header().batch(), 0);
      catalogStale = reader.takeCatalogStale();
      return more;
    } catch (SQLException failure) {
      // Someone may have dropped the shadow table.
      catalogStale = database().isMissing(failure);
      if (!catalogStale) {
        throw failure;
      }
      return false;
    }
  }

  @Override
  public void release(LogOffset stored) {
    // Another task's offset can be past our batches, and says nothing of them.
    if (stored.log() <= offset.log() && stored.origin().equals(offset.origin())) {
      storedBatch = Math.max(storedBatch, stored.log());
    }
  }

  @Override
  public Chunk read(TableId id, List<String> after, int rows, long bytes)
      throws SQLException, TableUnavailable {
    return Chunk.read(rows(id), after, rows, bytes, this);
  }

  @Override
  public ReadableTable rows(TableId id) throws TableUnavailable {
    TriggerTable table = Objects.requireNonNull(byName.get(id));
    if (!table.isInOrder()) {
      throw TableUnavailable.busy();
    }
    return table.rows();
  }

  @Override
  public LogPoint now() {
    return LogPoint.PASSED;
  }

  @Override
  public LogPoint present() {
    long micros = clockMicros();
    return () -> reader != null && reader.drainedAt() >= micros;
  }

  @Override
  public RetainedLog retainedLog() {
    return new RetainedLog(0, backlog);
  }

  @Override
  public LogOffset offset() {
    return offset;
  }

  /** The lock lasts as long as its connection, so any answer on that proves it. */
  @Override
  public boolean ownsStream() throws SQLException {
    return Sql.one(triggers.control().connection(), "SELECT 1", row -> true);
  }

  @Override
  public ControlConnection control() {
    return triggers.control();
  }
}
