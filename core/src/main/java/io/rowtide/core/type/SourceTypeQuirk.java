package io.rowtide.core.type;

import java.util.Set;

/**
 * What a source engine's types mean beyond their {@link Kind}, with the engines of which each is
 * true. An event carries only its engine's name, so this table is where a reader looks that up.
 */
public enum SourceTypeQuirk {
  /** A time can be negative, or longer than a day. */
  TIME_IS_DURATION("mysql", "mariadb"),
  /** The literal of a date is a zero or invalid date, and not an infinity. */
  ZERO_DATES("mysql", "mariadb"),
  /** The literal of a date or a timestamp is an infinity, in the words of PostgreSQL. */
  POSTGRES_INFINITIES("duckdb"),

  /** Times are printed with all their declared digits, and instants in UTC with no offset. */
  PADS_TIMES("mysql", "mariadb"),
  /** An instant's offset is part of the value, and not just how it was written down. */
  KEEPS_OFFSETS("sqlserver"),
  /** A datetime has milliseconds, and a smalldatetime has no fraction. */
  COARSE_DATETIMES("sqlserver");

  @SuppressWarnings("ImmutableEnumChecker") // Set.of makes it immutable.
  private final Set<String> engines;

  SourceTypeQuirk(String... engines) {
    this.engines = Set.of(engines);
  }

  boolean isOf(String engine) {
    return engines.contains(engine);
  }
}
