package io.rowtide.core.envelope;

/** The names of the envelope's fields. */
final class EnvelopeFields {
  /** The last part of an envelope schema's name. */
  static final String ENVELOPE = "Envelope";

  static final String BEFORE = "before";
  static final String AFTER = "after";
  static final String SOURCE = "source";
  static final String OP = "op";
  static final String TS_MS = "ts_ms";

  /** The fields of {@code after} that the log left out. */
  static final String UNCHANGED = "unchanged";

  /** The text of each literal cell, under {@code before.<field>} or {@code after.<field>}. */
  static final String LITERALS = "literals";

  static final String VERSION = "version";
  static final String CONNECTOR = "connector";
  static final String NAME = "name";
  static final String SNAPSHOT = "snapshot";
  static final String DB = "db";
  static final String SCHEMA = "schema";
  static final String TABLE = "table";
  static final String POSITION = "position";
  static final String PREV = "prev";
  static final String SEQ = "seq";
  static final String GENERATION = "generation";
  static final String SCOPE = "scope";
  static final String RESUMES = "resumes";

  /** The value of {@code source.snapshot} on the event that ends a snapshot. */
  static final String LAST = "last";

  private EnvelopeFields() {}
}
