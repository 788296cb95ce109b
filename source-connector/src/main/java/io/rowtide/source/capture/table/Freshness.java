package io.rowtide.source.capture.table;

import io.rowtide.source.capture.offset.TableState;
import java.util.OptionalLong;

/** Up to when a table's events are known to have all its changes. Times are the database's. */
public final class Freshness {
  private static final long FOR_EVER = Long.MAX_VALUE / 2;

  private long asOf;
  private long trustedMicros = FOR_EVER;
  private long comparedAt;
  private long scanMicros;
  private String request;
  private boolean compared;
  private boolean doubted;
  private boolean comparing;

  Freshness(TableState from) {
    asOf = from.asOf();
    comparedAt = from.compared().at();
    compared = from.compared().applies();
    doubted = from.compared().due();
    request = from.compared().request();
  }

  /**
   * Notes that the stream has nothing more from before a time, and that the snapshot of a
   * generation is whole.
   */
  void caughtUpTo(long micros, long generation) {
    long trusted = doubted || comparing ? 0 : trustedMicros;
    asOf = Math.max(asOf, Math.min(micros, readAt(generation) + trusted));
  }

  /**
   * When the last reading of every row began. A generation is the clock at its snapshot's start.
   */
  public long readAt(long generation) {
    return Math.max(generation, comparedAt);
  }

  /** A table whose changes can be missed counts as current only so long after it was read. */
  public void trustFor(OptionalLong micros) {
    trustedMicros = micros.orElse(FOR_EVER);
  }

  /** Sets whether it is a table that is compared, by interval or after a cascade. */
  public void setCompared(boolean value) {
    compared = value;
  }

  /** Notes that its rows may have changed with no sign in the stream. */
  public void doubt() {
    doubted = true;
  }

  public boolean isDoubted() {
    return doubted;
  }

  /** Returns whether this {@code run.request} is a new one. */
  public boolean takeRequest(String latest) {
    boolean isNew = !latest.isEmpty() && !latest.equals(request);
    request = latest;
    return isNew;
  }

  /**
   * A reading of every row begins, which settles the doubts so far. A snapshot's cursor says that
   * it is unfinished.
   */
  public void scanBegins(boolean isComparison) {
    doubted = false;
    comparing = isComparison;
  }

  public boolean isComparing() {
    return comparing;
  }

  public void compared(long beganMicros) {
    comparing = false;
    comparedAt = beganMicros;
  }

  /** How long the queries of its last whole scan took, if this task saw it through. */
  public long scanMicros() {
    return scanMicros;
  }

  public void setScanMicros(long micros) {
    scanMicros = micros;
  }

  long asOf() {
    return asOf;
  }

  TableState.Compared state() {
    return new TableState.Compared(
        compared || doubted || comparing, comparedAt, doubted || comparing, request);
  }
}
