package io.rowtide.source.mysql.binlog;

import java.util.BitSet;

/**
 * An event's row images, one after another; an update has two for each row.
 *
 * @param first the columns that each row's first image has
 * @param second those of an update's second image
 */
public record Rows(long tableId, BitSet first, BitSet second, Bytes images) {
  public static Rows of(Event event) {
    Bytes body = event.body();
    long tableId = body.little(6);
    body.skip(2);
    int code = event.code();
    boolean hasExtraData = (code >= 30 && code <= 39) || code >= 169;
    if (hasExtraData) {
      body.skip((int) body.little(2) - 2);
    }
    int bitmapLength = (body.count() + 7) / 8;
    BitSet first = BitSet.valueOf(body.take(bitmapLength));
    boolean paired =
        event.kind() == EventKind.UPDATES || event.kind() == EventKind.PARTIAL_JSON_UPDATES;
    BitSet second = paired ? BitSet.valueOf(body.take(bitmapLength)) : first;
    return new Rows(tableId, first, second, event.tail(body));
  }
}
