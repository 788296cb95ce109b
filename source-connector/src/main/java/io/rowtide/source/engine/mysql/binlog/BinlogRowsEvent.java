package io.rowtide.source.engine.mysql.binlog;

import java.util.BitSet;

/**
 * An event's row images, one after another; an update has two for each row.
 *
 * @param first the columns that each row's first image has
 * @param second those of an update's second image
 */
public record BinlogRowsEvent(long tableId, BitSet first, BitSet second, BinlogBuffer images) {
  public static BinlogRowsEvent of(BinlogEvent event) {
    BinlogBuffer body = event.body();
    long tableId = body.little(6);
    body.skip(2);
    int code = event.code();
    boolean hasExtraData = (code >= 30 && code <= 39) || code >= 169;
    if (hasExtraData) {
      body.skip((int) body.little(2) - 2);
    }
    int columns = body.count();
    BitSet first = present(body, columns);
    boolean paired =
        event.kind() == BinlogEventKind.UPDATES
            || event.kind() == BinlogEventKind.PARTIAL_JSON_UPDATES;
    BitSet second = paired ? present(body, columns) : first;
    return new BinlogRowsEvent(tableId, first, second, event.tail(body));
  }

  /** The bits that pad the last byte may be set. */
  private static BitSet present(BinlogBuffer body, int columns) {
    return BitSet.valueOf(body.take((columns + 7) / 8)).get(0, columns);
  }
}
