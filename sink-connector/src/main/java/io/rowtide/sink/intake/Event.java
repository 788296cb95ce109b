package io.rowtide.sink.intake;

import io.rowtide.core.change.Change;
import java.util.Map;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * A change, and where it lay in Kafka.
 *
 * @param timestampMs when it was sent to Kafka
 * @param original kept only where it may be needed as a dead letter
 * @param hidden the label of each column that a mask or an exclusion hid
 */
public record Event(
    Change change,
    long offset,
    long timestampMs,
    @Nullable SinkRecord original,
    Map<String, String> hidden) {

  public Event(Change change, long offset, long timestampMs, @Nullable SinkRecord original) {
    this(change, offset, timestampMs, original, Map.of());
  }

  /** When the source committed it, or failing that, when it was sent. */
  public long sourceTimeMs() {
    return change.sourceTimeMs() > 0 ? change.sourceTimeMs() : timestampMs;
  }

  /** A record holds its row again as structs and as Kafka's bytes, which may include the schema. */
  public long bytes() {
    return original == null ? change.bytes() : 4096 + 3 * change.bytes();
  }

  @Override
  public String toString() {
    return "Event at offset " + offset;
  }
}
