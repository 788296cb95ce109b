package io.rowtide.source.capture.table;

import io.rowtide.core.chain.Position;
import io.rowtide.source.capture.offset.SnapshotProgress;
import io.rowtide.source.capture.offset.TableState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a table's latest snapshot was taken for, and where a restart would take it up. */
public final class SnapshotState {
  private String version;
  private String fingerprint;
  private String transforms;
  private @Nullable List<String> cursor;
  private Position cursorAt;
  private boolean suspect;
  private SnapshotProgress progress;

  SnapshotState(TableState from) {
    version = from.version();
    fingerprint = from.fingerprint();
    transforms = from.digests().transforms();
    cursor = from.cursor();
    cursorAt = from.cursorAt();
    progress = from.progress();
  }

  /** Sets what the latest snapshot, whole or not, was taken for. */
  public void describe(String snapshotVersion, String catalogFingerprint, String transformsDigest) {
    version = snapshotVersion;
    fingerprint = catalogFingerprint;
    transforms = transformsDigest;
  }

  /** Whether a snapshot is to come, or under way. */
  public boolean isPending() {
    return cursor != null;
  }

  /**
   * Holds the table. No fingerprint matches an empty one, so it is read again when it is captured
   * again, by this task or another.
   */
  public void hold() {
    fingerprint = "";
    restart();
  }

  /** Whether nothing of the table may be sent. That lasts until it is described again. */
  public boolean isHeld() {
    return fingerprint.isEmpty();
  }

  /** Calls for a snapshot from the table's first row. */
  public void restart() {
    cursor = List.of();
    suspect = false;
    restartProgress();
  }

  /** Counts from the first row again. A full refresh does that with no cursor. */
  public void restartProgress() {
    progress = progress.restarted();
  }

  public void estimate(long rows) {
    progress = progress.estimated(rows);
  }

  /** Counts rows that Kafka has, which were emitted at this time. */
  public void count(int rows, long timeMs) {
    progress = progress.plus(rows, timeMs);
  }

  /**
   * Moves the snapshot on to a key.
   *
   * @param reached the position of its last event so far
   */
  public void advance(List<String> key, Position reached) {
    cursor = key;
    cursorAt = reached;
  }

  public void finish() {
    cursor = null;
    progress = progress.finished();
  }

  /** The key after which the snapshot goes on; empty if it begins at the first row. */
  public List<String> resumeAfter() {
    return cursor == null ? List.of() : cursor;
  }

  public Position cursorAt() {
    return cursorAt;
  }

  /** A suspect table is read again when its next comparison is due, or at the next start. */
  public void markSuspect() {
    suspect = true;
  }

  public boolean isSuspect() {
    return suspect;
  }

  /** As {@link TableState#cursor} has it. */
  @Nullable List<String> storedCursor() {
    return suspect ? List.of() : cursor;
  }

  SnapshotProgress progress() {
    return progress;
  }

  String version() {
    return version;
  }

  String fingerprint() {
    return fingerprint;
  }

  String transforms() {
    return transforms;
  }
}
