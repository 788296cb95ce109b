package io.rowtide.source.capture.emit;

import io.rowtide.core.Digest;
import io.rowtide.core.chain.Position;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.EnvelopeWriter;
import io.rowtide.core.envelope.MaskHeader;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.metrics.SourceMeter;
import io.rowtide.source.capture.metrics.TableMeter;
import io.rowtide.source.capture.offset.TableState;
import io.rowtide.source.settings.SourceSettings;
import io.rowtide.source.settings.SourceSettings.Partitioning;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One table's topic, chain and snapshot state while a source runs. */
public final class CapturedTable {
  private static final Logger log = LoggerFactory.getLogger(CapturedTable.class);

  final String topic;
  final @Nullable Integer partition;
  final boolean tombstones;

  /** The text of its events' {@link MaskHeader}. */
  final String exclusions;

  private final TableId id;
  private final TableChain chain;
  private final Freshness freshness;
  private final SourceMeter meters;
  private final TableMeter meter;
  private String version;
  private String fingerprint;
  private @Nullable List<String> cursor;
  private boolean suspect;
  private long scanMicros;
  private Position cursorAt;
  private String transforms;
  private String shownColumns;
  private String catalogColumns;
  private String writtenColumns = "";
  private @Nullable Shape lastShape;
  private @Nullable EnvelopeWriter writer;

  public CapturedTable(TableState state, Settings settings, SourceMeter meters) {
    id = state.table();
    boolean single = settings.get(SourceSettings.PARTITIONING, id) == Partitioning.SINGLE;
    topic = new Topics(settings).of(id);
    partition = single ? 0 : null;
    tombstones = settings.get(SourceSettings.TOMBSTONES, id);
    exclusions =
        MaskHeader.format(
            Stream.concat(
                    settings.get(SourceSettings.COLUMNS_EXCLUDE).stream(),
                    settings.get(SourceSettings.COLUMNS_EXCLUDE, id).stream())
                .distinct()
                .collect(Collectors.toMap(name -> name, name -> MaskHeader.EXCLUDED)));
    chain = new TableChain(single, state);
    freshness = new Freshness(state);
    version = state.version();
    fingerprint = state.fingerprint();
    cursor = state.cursor();
    cursorAt = state.cursorAt();
    transforms = state.digests().transforms();
    shownColumns = state.digests().columns();
    catalogColumns = shownColumns;
    this.meters = meters;
    meter = meters.table(id, topic);
  }

  /** A table with no events yet, whose snapshot is to come. */
  public static CapturedTable joining(TableId id, Settings settings, SourceMeter meters) {
    return new CapturedTable(
        new TableState(id, Position.START, 0, 0, "", "", List.of()), settings, meters);
  }

  public TableId id() {
    return id;
  }

  public TableMeter meter() {
    return meter;
  }

  /**
   * Notes that all changes from before this time are out, which holds only with no snapshot due.
   */
  public void caughtUpTo(long micros) {
    if (cursor == null && !suspect) {
      freshness.caughtUpTo(micros, chain.generation());
    }
  }

  public Freshness freshness() {
    return freshness;
  }

  public TableChain chain() {
    return chain;
  }

  /** Sets what the table's latest snapshot, whole or not, answers to. */
  public void describe(String snapshotVersion, String catalogFingerprint, String transformsDigest) {
    version = snapshotVersion;
    fingerprint = catalogFingerprint;
    transforms = transformsDigest;
  }

  /** Takes the catalog's columns. A sink learns of new ones only from a row that has them. */
  public void follow(Shape catalog) {
    catalogColumns = namesOf(catalog);
    if (shownColumns.isEmpty()) {
      shownColumns = catalogColumns;
    }
  }

  /** Whether an event has had the catalog's columns. */
  public boolean hasShownColumns() {
    return shownColumns.equals(catalogColumns);
  }

  private static String namesOf(Shape shape) {
    return Digest.base64(6, shape.columns().stream().map(Column::name).toList());
  }

  /** Sets where a restart would take the snapshot up, as {@link TableState#cursor} has it. */
  public void resumeAt(@Nullable List<String> key) {
    cursor = key;
  }

  /**
   * The same, part of the way through: the event at this position was the snapshot's last so far.
   */
  public void resumeAt(@Nullable List<String> key, Position reached) {
    cursor = key;
    cursorAt = reached;
  }

  /** A suspect table is read again when its turn comes, or at the next start. */
  public void suspect(boolean value) {
    suspect = value;
  }

  public boolean isSuspect() {
    return suspect;
  }

  /** How long the queries of its last whole reading took, if this task saw it through. */
  public long scanMicros() {
    return scanMicros;
  }

  public void scanned(long micros) {
    scanMicros = micros;
  }

  public void leave() {
    meters.forget(id);
    log.info("{} is no longer captured: it was dropped, renamed or left out of tables.", id);
  }

  /** Whether a snapshot is to come, or under way. */
  public boolean awaitsSnapshot() {
    return cursor != null;
  }

  public TableState state() {
    return new TableState(
        id,
        chain.last(),
        chain.seq(),
        chain.generation(),
        version,
        fingerprint,
        suspect ? List.of() : cursor,
        cursorAt,
        freshness.asOf(),
        new TableState.Digests(shownColumns, transforms),
        freshness.state(),
        null);
  }

  /** The same writer, and so the same schemas, for as long as the shape is equal. */
  @SuppressWarnings("ReferenceEquality") // Spares each event a deep comparison.
  EnvelopeWriter writer(SourceInfo origin, Change change) {
    Shape shape = change.shape();
    if (writer == null || (shape != lastShape && !shape.equals(lastShape))) {
      writer = new EnvelopeWriter(origin, shape, topic);
      writtenColumns = namesOf(shape);
    }
    // A sink takes no columns from a logged truncate.
    if (writtenColumns.equals(catalogColumns)
        && (change.op() != Op.TRUNCATE || change.endsSnapshot())) {
      shownColumns = catalogColumns;
    }
    lastShape = shape;
    return writer;
  }
}
