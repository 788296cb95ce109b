package io.rowtide.source.capture.snapshot;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.TableBatch;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A chunk that waits for the stream to pass the point at which it was read. Every change in between
 * is applied to it in order, whether the read saw it or not, so it ends as of the stream's place.
 */
final class HeldChunk {
  /** How much of the rows outside the chunk is kept, in case one is needed to end the snapshot. */
  private static final long OTHERS_BYTES = 256 << 10;

  private final Chunk chunk;
  private final long readBytes;

  /** Built at the first change. A deleted row keeps its key, since it may be inserted again. */
  private @Nullable Map<Object, @Nullable Row> byKey;

  private final Map<Object, Row> others = new LinkedHashMap<>();
  private long othersBytes;
  private boolean knowsAllOthers = true;
  private long grownBytes;

  HeldChunk(Chunk chunk) {
    this.chunk = chunk;
    readBytes = chunk.rows().stream().mapToLong(Row::bytes).sum();
  }

  long readBytes() {
    return readBytes;
  }

  long grownBytes() {
    return grownBytes;
  }

  Chunk chunk() {
    return chunk;
  }

  /** Returns false if the chunk must be read again: the table changed shape. */
  boolean apply(TableBatch batch) {
    boolean fits = batch.shape().equals(chunk.shape());
    if (fits) {
      batch.changes().forEach(this::apply);
    }
    return fits;
  }

  private void apply(Change change) {
    Map<Object, @Nullable Row> rows = byKey();
    if (change.op() == Op.TRUNCATE) {
      rows.replaceAll((key, row) -> null);
      others.clear();
      return;
    }
    Object key = change.row().key(change.shape());
    if (rows.containsKey(key)) {
      Row old = rows.get(key);
      Row row = outcome(change, old);
      rows.put(key, row);
      grownBytes += (row == null ? 0 : row.bytes()) - (old == null ? 0 : old.bytes());
    } else {
      applyToOther(key, change);
    }
  }

  private void applyToOther(Object key, Change change) {
    Row old = others.remove(key);
    othersBytes -= old == null ? 0 : old.bytes();
    Row row = outcome(change, old);
    if (row != null && othersBytes < OTHERS_BYTES) {
      others.put(key, row);
      othersBytes += row.bytes();
    } else if (change.op() != Op.DELETE) {
      knowsAllOthers = false;
    }
  }

  /** A partial row with nothing under it is one that the source has since moved or deleted. */
  private static @Nullable Row outcome(Change change, @Nullable Row old) {
    Row after = change.after();
    if (after == null || !after.isPartial()) {
      return after;
    }
    return old == null || change.op() == Op.INSERT ? null : after.over(old);
  }

  private Map<Object, @Nullable Row> byKey() {
    if (byKey == null) {
      byKey = new LinkedHashMap<>();
      for (Row row : chunk.rows()) {
        byKey.put(row.key(chunk.shape()), row);
      }
    }
    return byKey;
  }

  /** The rows to emit. A final chunk with none left borrows one, which can carry the end's flag. */
  List<Row> rows() {
    List<Row> rows =
        byKey == null ? chunk.rows() : byKey.values().stream().filter(Objects::nonNull).toList();
    return rows.isEmpty() && chunk.next() == null
        ? others.values().stream().limit(1).toList()
        : rows;
  }

  /** Whether {@link #rows} being empty means that no change in between left a row behind. */
  boolean knowsAllOthers() {
    return knowsAllOthers;
  }
}
