package io.rowtide.sink.intake;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import java.util.Objects;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * The tombstones among events that have no chain. Each repeats the delete before it, until
 * compaction removes that. It is then the only sign that the row has gone.
 */
final class TombstoneTracker {
  private @Nullable Shape shape;
  private @Nullable Schema keySchema;
  private @Nullable Object deletedKey;

  void follow(SinkRecord record, Change change) {
    if (record.key() != null) {
      shape = change.shape();
      keySchema = record.keySchema();
      deletedKey = change.op() == Op.DELETE ? record.key() : null;
    }
  }

  /** A tombstone names no table, so its key must have the schema of the event before it. */
  boolean hasLostItsDelete(SinkRecord tombstone) {
    return tombstone.key() != null
        && keySchema != null
        && keySchema.equals(tombstone.keySchema())
        && !tombstone.key().equals(deletedKey);
  }

  /** Gives the delete of a bare key the table and columns of the event before it. */
  Change widen(Change bare) {
    Shape table = Objects.requireNonNull(shape);
    @Nullable Object[] cells = new Object[table.columns().size()];
    for (int i = 0; i < table.key().size(); i++) {
      int from = bare.shape().key().get(i);
      Column column = table.columns().get(table.key().get(i));
      if (column.type().kind() != bare.shape().columns().get(from).type().kind()) {
        throw new DataException(
            "A tombstone has no delete before it, and its %s cannot be read alone. Turn the topic's compaction off, and mirror the table anew."
                .formatted(column.name()));
      }
      cells[table.key().get(i)] = bare.row().cell(from);
    }
    return Change.of(table, Op.DELETE, new Row(cells), null, bare.sourceTimeMs());
  }
}
