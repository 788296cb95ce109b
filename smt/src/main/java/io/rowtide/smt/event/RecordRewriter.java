package io.rowtide.smt.event;

import io.rowtide.core.change.Change;
import io.rowtide.core.envelope.RecordFormat;
import io.rowtide.core.envelope.RecordWriter;
import java.util.List;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.jspecify.annotations.Nullable;

/** Carries a plan out on one topic's records of one shape and format. */
final class RecordRewriter {
  private final ChangeRewriter changes;
  private final boolean plain;
  private final RecordWriter writer;

  RecordRewriter(ChangeRewriter changes, RecordFormat format, String topic) {
    this.changes = changes;
    plain = format instanceof RecordFormat.Plain;
    writer = format.writer(changes.shape(), topic);
  }

  <R extends ConnectRecord<R>> @Nullable R rewrite(R record, Change change) {
    if (changes.isIdle()) {
      return record;
    }
    Change rewritten = changes.rewrite(change);
    if (rewritten == null) {
      return null;
    } else if (plain) {
      changes.requirePlaceholders(rewritten.row());
    }
    R written = writer.writeLazily(record, rewritten);
    changes.labels().relabel(written);
    return written;
  }

  /** The tombstone of a key, whose cells are given in the key's order. */
  <R extends ConnectRecord<R>> R tombstone(R record, List<@Nullable Object> key) {
    return changes.isIdle() ? record : writer.tombstone(record, changes.delete(key));
  }
}
