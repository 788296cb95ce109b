package io.rowtide.core.envelope;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.Row;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.Headers;
import org.jspecify.annotations.Nullable;

/** Writes a change as its new row, and a delete as a tombstone. */
final class PlainWriter implements RecordWriter.Values {
  private final StructWriter rows;
  private final Schema schema;

  PlainWriter(StructWriter rows) {
    this.rows = rows;
    schema = rows.rowSchema().build();
  }

  @Override
  public @Nullable Struct of(Change change, long nowMs, Headers headers) {
    Row after = change.after();
    if (after == null) {
      return null;
    }
    return rows.row(schema, after);
  }
}
