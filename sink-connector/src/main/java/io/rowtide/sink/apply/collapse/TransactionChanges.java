package io.rowtide.sink.apply.collapse;

import io.rowtide.core.chain.Link;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableBatch;
import io.rowtide.core.change.Unchanged;
import io.rowtide.sink.fault.BadValueException;
import io.rowtide.sink.store.EventStamp;
import io.rowtide.sink.store.MetadataColumns;
import io.rowtide.sink.store.Rows;
import java.time.Instant;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The changes to rows in one transaction, by their place in it. Collapsing notes what it learns of
 * each change here, and {@link #metadata} makes the sink's own cells from that.
 */
public final class TransactionChanges {
  private final Shape shape;
  private final List<Change> changes;
  private final Row[] rows;
  private final long[] seqs;
  private final long[] timesMs;
  private final String syncedAt;

  /** In history, the changes that closed each version and that last saw it, where any did. */
  private final Map<Integer, Integer> closedBy = new HashMap<>();

  private final Map<Integer, Integer> seenBy = new HashMap<>();

  /** In append, the rows whose unchanged cells are written as NULL. */
  private final BitSet partial = new BitSet();

  private long printedMs;
  private String printed = Instant.EPOCH.toString();

  /**
   * Takes changes of which none is a truncate, with the parts of their {@link EventStamp}s.
   *
   * @throws BadValueException if a row lacks part of its key
   */
  public TransactionChanges(TableBatch batch, long[] seqs, long[] timesMs, String syncedAt) {
    this.seqs = seqs;
    this.timesMs = timesMs;
    this.syncedAt = syncedAt;
    shape = batch.shape();
    changes = batch.changes();
    rows = new Row[changes.size()];
    Arrays.setAll(rows, change -> keyed(changes.get(change).row()));
  }

  public int size() {
    return rows.length;
  }

  Shape shape() {
    return shape;
  }

  Op op(int change) {
    return changes.get(change).op();
  }

  /** The new row; for a delete, what is known of the old one. */
  Row row(int change) {
    return rows[change];
  }

  Object key(int change) {
    return rows[change].key(shape);
  }

  /** Whether the keys are whole numbers that rise, as in most snapshots, so that none repeats. */
  boolean hasRisingKeys() {
    if (shape.key().size() != 1) {
      return false;
    }
    int column = shape.key().get(0);
    long last = Long.MIN_VALUE;
    for (Row row : rows) {
      // A fraction is cut off, which can only make two keys seem equal.
      if (!(row.cell(column) instanceof Number key) || key.longValue() <= last) {
        return false;
      }
      last = key.longValue();
    }
    return true;
  }

  /** See {@link Rows#isBulk}. */
  boolean isBulk(int[] selected) {
    long bytes = 0;
    for (int i = 0; i < selected.length && !Rows.isBulk(selected.length, bytes); i++) {
      bytes += rows[selected[i]].bytes();
    }
    return Rows.isBulk(selected.length, bytes);
  }

  void replace(int change, Row row) {
    rows[change] = row;
  }

  /** Gives a change's unchanged cells the values of an earlier change to its key. */
  void fill(int change, int earlier) {
    rows[change] = rows[change].over(rows[earlier]);
  }

  /** Whether it may only say again what the mirror has. Only a chain tells a replay from news. */
  boolean mayRepeat(int change) {
    Link link = changes.get(change).link();
    return op(change) == Op.SNAPSHOT
        || link == null
        || link.prev() == null
        || link.position().isRead();
  }

  void close(int version, int by) {
    closedBy.put(version, by);
  }

  void see(int version, int by) {
    seenBy.put(version, by);
  }

  void markPartial(int change) {
    partial.set(change);
  }

  /** A change's cell in one of the {@link MetadataColumns}. */
  @Nullable Object metadata(int change, String column) {
    return switch (column) {
      case MetadataColumns.OP -> letter(op(change));
      case MetadataColumns.SEQ -> seqs[change];
      case MetadataColumns.SYNCED_AT -> syncedAt;
      case MetadataColumns.DELETED -> op(change) == Op.DELETE;
      case MetadataColumns.VALID_FROM -> time(change);
      case MetadataColumns.VALID_TO -> {
        Integer end = closedBy.get(change);
        yield end == null ? null : time(end);
      }
      case MetadataColumns.CURRENT -> !closedBy.containsKey(change);
      case MetadataColumns.SEEN_SEQ -> seqs[seenBy.getOrDefault(change, change)];
      case MetadataColumns.PARTIAL -> partial.get(change);
      default -> throw new IllegalArgumentException(column);
    };
  }

  /** Neighbours mostly share their time, which is slow to print. */
  private String time(int change) {
    if (timesMs[change] != printedMs) {
      printedMs = timesMs[change];
      printed = Instant.ofEpochMilli(printedMs).toString();
    }
    return printed;
  }

  private static String letter(Op op) {
    return switch (op) {
      case SNAPSHOT -> "S";
      case INSERT -> "I";
      case UPDATE -> "U";
      case DELETE, TRUNCATE -> "D";
    };
  }

  private Row keyed(Row row) {
    for (int index : shape.key()) {
      if (row.cell(index) == null || row.cell(index) == Unchanged.CELL) {
        throw new BadValueException(
            "key column %s has no value. Check the transforms that the event passed through."
                .formatted(shape.columns().get(index).name()));
      }
    }
    return row;
  }
}
