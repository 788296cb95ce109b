package io.rowtide.sink.intake;

import io.rowtide.core.change.Change;
import java.util.List;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * What Kafka says of an event. A batch's events share it.
 *
 * @param offset where the partition must be read from, to get the event again
 * @param settled the last offset that is of no more use once the event is applied. It is the one
 *     before {@code offset} if the same records hold a later event too.
 * @param timestampMs when the event was sent
 * @param letter null unless the event may go to a dead-letter queue
 */
public record RecordPlace(long offset, long settled, long timestampMs, @Nullable Letter letter) {
  /** Gives the records that stand for an event in the dead-letter queue. */
  public interface Letter {
    List<SinkRecord> of(Change change);
  }

  /** The letter of an event that has a record to itself. */
  record Original(SinkRecord record) implements Letter {
    @Override
    public List<SinkRecord> of(Change change) {
      return List.of(record);
    }
  }

  /** A record holds its row again as structs and as Kafka's bytes, which may include the schema. */
  long bytesOf(Change change) {
    return letter instanceof Original ? 4096 + 3 * change.bytes() : change.bytes();
  }
}
