package io.rowtide.source.engine.mysql.binlog;

import java.util.Arrays;

/** What an event is to us, with the type codes of both servers. */
public enum BinlogEventKind {
  FORMAT(15),
  ROTATE(4),
  GTID(33, 42, 162),
  ANONYMOUS_GTID(34),
  QUERY(2, 18, 165),
  COMMIT(16),
  XA_PREPARE(38),
  TABLE_MAP(19),
  INSERTS(23, 30, 166, 169),
  UPDATES(24, 31, 167, 170),
  DELETES(25, 32, 168, 171),
  PARTIAL_JSON_UPDATES(39),
  COMPRESSED_TRANSACTION(40),
  INCIDENT(26),
  /** Heartbeats, a file's bookkeeping, annotations, and the context of a logged statement. */
  IGNORED(3, 5, 9, 11, 13, 14, 17, 27, 28, 29, 35, 36, 37, 41, 160, 161, 163, 164),
  UNKNOWN;

  private static final BinlogEventKind[] BY_CODE = new BinlogEventKind[256];

  static {
    Arrays.fill(BY_CODE, UNKNOWN);
    for (BinlogEventKind kind : values()) {
      for (int code : kind.codes) {
        BY_CODE[code] = kind;
      }
    }
  }

  @SuppressWarnings("ImmutableEnumChecker") // Never written.
  private final int[] codes;

  BinlogEventKind(int... codes) {
    this.codes = codes;
  }

  static BinlogEventKind of(int code) {
    return BY_CODE[code];
  }
}
