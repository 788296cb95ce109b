package io.rowtide.source.engine.postgres.types;

import io.rowtide.core.type.ColumnType;

/** A column's type in events, and how its text becomes a cell. */
public record PostgresCodec(ColumnType type, Decoder decoder) {
  /**
   * Turns the UTF-8 text of a value that is not NULL into a value or a literal. It throws at text
   * that the server does not print, and never makes a value of it.
   */
  public interface Decoder {
    Object decode(byte[] text, int from, int to);
  }
}
