package io.rowtide.sink.store.jdbc.dialect;

/** A way in which an engine differs from most, and which the shared code must heed. */
public enum SqlFeature {
  /** A write sets the key's columns too, since values that match can differ, as 1.0 and 1.00 do. */
  ASSIGNS_KEY,
  /** Its upsert matches on any unique index, and so is only for a table that has just one. */
  UPSERT_MATCHES_ANY_KEY,
  /** Flags are 1 and 0, and a condition is no value. */
  NO_BOOLEANS,
  /** A key is replaced by one ALTER TABLE, since the server may refuse a table that has none. */
  ALTERS_AT_ONCE,
  /** The key must go before one of its columns is retyped. */
  KEY_HINDERS_RETYPE,
  /** The key must go before any column is dropped. */
  KEY_HINDERS_DROP,
  /** Asked for any one row with a common value, it may pass over an index and scan the table. */
  SCANS_FOR_FIRST_ROW,
  /** Transactions wait for no lock. Of two that write one row, the second fails. */
  OPTIMISTIC,
  /** Its type for an instant also keeps the offset. */
  KEEPS_OFFSETS,
  /** What it calls a database is a table's schema, so one connection sees all of the server's. */
  DATABASE_IS_SCHEMA,
  /** A table's fingerprint also changes when the table is truncated or replaced. */
  FINGERPRINT_SHOWS_TRUNCATES
}
