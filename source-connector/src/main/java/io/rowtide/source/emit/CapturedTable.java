package io.rowtide.source.emit;

import io.rowtide.core.chain.Position;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.EnvelopeWriter;
import io.rowtide.core.envelope.Origin;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.metrics.SourceMeter;
import io.rowtide.source.metrics.TableMeter;
import io.rowtide.source.offset.TableState;
import io.rowtide.source.settings.SourceSettings;
import io.rowtide.source.settings.SourceSettings.Partitioning;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One table's topic, chain and snapshot state while a source runs. */
public final class CapturedTable {
  private static final Logger log = LoggerFactory.getLogger(CapturedTable.class);

  private static final long FOR_EVER = Long.MAX_VALUE / 2;

  final String topic;
  final @Nullable Integer partition;
  final boolean tombstones;

  private final TableId id;
  private final TableChain chain;
  private final SourceMeter meters;
  private final TableMeter meter;
  private String version;
  private String fingerprint;
  private @Nullable List<String> cursor;
  private boolean suspect;
  private long scanMicros;
  private long asOf;
  private long trustedMicros = FOR_EVER;
  private @Nullable Shape lastShape;
  private @Nullable EnvelopeWriter writer;

  public CapturedTable(TableState state, Settings settings, SourceMeter meters) {
    id = state.table();
    boolean single = settings.get(SourceSettings.PARTITIONING, id) == Partitioning.SINGLE;
    topic = new Topics(settings).of(id);
    partition = single ? 0 : null;
    tombstones = settings.get(SourceSettings.TOMBSTONES, id);
    chain = new TableChain(single, state.last(), state.seq(), state.generation());
    version = state.version();
    fingerprint = state.fingerprint();
    cursor = state.cursor();
    asOf = state.asOf();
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
      asOf = Math.max(asOf, Math.min(micros - trustedMicros, chain.generation()) + trustedMicros);
    }
  }

  /** A table whose changes can be missed counts as current only so long after a snapshot began. */
  public void trustFor(OptionalLong micros) {
    trustedMicros = micros.orElse(FOR_EVER);
  }

  public TableChain chain() {
    return chain;
  }

  /** Sets what the table's latest snapshot, whole or not, answers to. */
  public void describe(String snapshotVersion, String catalogFingerprint) {
    version = snapshotVersion;
    fingerprint = catalogFingerprint;
  }

  /** Sets where a restart would take the snapshot up, as {@link TableState#cursor} has it. */
  public void resumeAt(@Nullable List<String> key) {
    cursor = key;
  }

  /** A suspect table is read again when its turn comes, or at the next start. */
  public void suspect(boolean value) {
    suspect = value;
  }

  public boolean isSuspect() {
    return suspect;
  }

  /** How long its last snapshot took, if this task saw it through. */
  public long scanMicros() {
    return scanMicros;
  }

  public void scanned(long micros) {
    scanMicros = micros;
  }

  public void leave() {
    meters.forget(id);
    log.warn(
        "{} is no longer captured: it was dropped, renamed, refused or left out of tables. Its mirror keeps its last rows.",
        id);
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
        asOf,
        null);
  }

  /** The same writer, and so the same schemas, for as long as the shape is equal. */
  @SuppressWarnings("ReferenceEquality") // Spares each event a deep comparison.
  EnvelopeWriter writer(Origin origin, Shape shape) {
    if (writer == null || (shape != lastShape && !shape.equals(lastShape))) {
      writer = new EnvelopeWriter(origin, shape, topic);
    }
    lastShape = shape;
    return writer;
  }
}
