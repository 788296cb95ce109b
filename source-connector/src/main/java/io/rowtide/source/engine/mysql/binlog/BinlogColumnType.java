package io.rowtide.source.engine.mysql.binlog;

import java.util.Optional;
import java.util.stream.Stream;

/** The binlog's column types. */
public enum BinlogColumnType {
  TINY(1, 0),
  SHORT(2, 0),
  LONG(3, 0),
  FLOAT(4, 1),
  DOUBLE(5, 1),
  LONGLONG(8, 0),
  INT24(9, 0),
  DATE(10, 0),
  YEAR(13, 0),
  VARCHAR(15, 2),
  BIT(16, 2),
  TIMESTAMP(17, 1),
  DATETIME(18, 1),
  TIME(19, 1),
  VECTOR(242, 1),
  JSON(245, 1),
  DECIMAL(246, 2),
  ENUM(247, 2),
  SET(248, 2),
  BLOB(252, 1),
  STRING(254, 2),
  GEOMETRY(255, 1);

  private final int code;
  final int metadataBytes;

  BinlogColumnType(int code, int metadataBytes) {
    this.code = code;
    this.metadataBytes = metadataBytes;
  }

  static Optional<BinlogColumnType> of(int code) {
    return Stream.of(values()).filter(type -> type.code == code).findFirst();
  }

  /** Takes the two as a {@link BinlogColumn} has them. */
  boolean allows(int size, int scale) {
    return switch (this) {
      case BLOB, JSON, GEOMETRY, VECTOR -> size >= 1 && size <= 4;
      case ENUM, SET -> size >= 1 && size <= 8;
      case BIT -> size >= 1 && size <= 64;
      case DECIMAL -> size >= 1 && size <= 65 && scale <= size;
      case TIME, DATETIME, TIMESTAMP -> size <= 6;
      default -> true;
    };
  }

  /** Both servers give a year a sign bit, though their readers long did not expect one. */
  boolean hasSign() {
    return switch (this) {
      case TINY, SHORT, INT24, LONG, LONGLONG, FLOAT, DOUBLE, DECIMAL, YEAR -> true;
      default -> false;
    };
  }

  boolean hasCollation(boolean mariaDb) {
    return switch (this) {
      case STRING, VARCHAR, BLOB, VECTOR -> true;
      case GEOMETRY -> mariaDb;
      default -> false;
    };
  }

  boolean hasLabels() {
    return this == ENUM || this == SET;
  }
}
