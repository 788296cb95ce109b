package io.rowtide.core.fault;

/** What sort of trouble a fault is. The names are stored in ledgers and offsets. */
public enum FaultKind {
  /** A database has been out of reach for longer than {@code retry.timeout.ms}. */
  OUTAGE,
  /** Capture waits for another session of the source. It is no trouble yet, and holds no table. */
  WAIT,
  /** Such a wait, or a sink's for a widening, has outlasted {@code retry.timeout.ms}. */
  LONG_WAIT,
  /** The source's log no longer has the connector's place, and the database is the same one. */
  LOG_LOST,
  /** The source is, or may be, another database than the one that the offset was stored for. */
  OTHER_DATABASE,
  /** A source table fails a check, as that its user may not read it. */
  NOT_CAPTURABLE,
  /** The log holds a change that is not whole, or a stored value cannot be read. */
  UNREADABLE_CHANGE,
  /** A masked or excluded column may be about to leave in the clear. */
  HIDDEN_COLUMN,
  /** The mirror's columns or key do not fit the events. */
  DRIFT,
  /** Events were lost, or the mirror lost rows. */
  GAP,
  /** The target refuses a row. */
  REJECTED_ROW,
  /** A record is not a change event that the sink can read. */
  UNREADABLE_RECORD,
  /** The sink may not write the mirror as it is, or as the settings ask. */
  UNUSABLE_MIRROR,
  /** The mirror has rows that went through other transforms than the present ones. */
  REWRITE_DUE,
  /** The source's table was dropped or renamed. */
  ORPHANED,
  /** Any other, such as a kind that a later release has stored. */
  OTHER
}
