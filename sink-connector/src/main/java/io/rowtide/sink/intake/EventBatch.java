package io.rowtide.sink.intake;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableBatch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * A {@link TableBatch}, with what Kafka says of each change. An event is a change and those facts,
 * which lie in arrays so that no object wraps a row.
 */
public final class EventBatch {
  private final Shape shape;
  private final Map<String, String> hidden;
  private final List<Change> changes = new ArrayList<>();
  private final List<SinkRecord> originals = new ArrayList<>();
  private long[] offsets = new long[4];
  private long[] sentMs = new long[4];

  /** How many events have been dropped from the start. */
  private int first;

  /** Takes the label of each column that a mask or an exclusion hid. */
  public EventBatch(Shape shape, Map<String, String> hidden) {
    this.shape = shape;
    this.hidden = hidden;
  }

  /** Whether events of this shape and these labels belong in the batch. */
  public boolean takes(Shape otherShape, Map<String, String> otherHidden) {
    return shape.equals(otherShape) && hidden.equals(otherHidden);
  }

  /** The record is kept, for every event or for none, where it may be needed as a dead letter. */
  public void add(Change change, long offset, long timestampMs, @Nullable SinkRecord original) {
    int at = changes.size();
    if (at == offsets.length) {
      offsets = Arrays.copyOf(offsets, 2 * at);
      sentMs = Arrays.copyOf(sentMs, 2 * at);
    }
    changes.add(change);
    offsets[at] = offset;
    sentMs[at] = timestampMs;
    if (original != null) {
      originals.add(original);
    }
  }

  public Shape shape() {
    return shape;
  }

  public Map<String, String> hidden() {
    return hidden;
  }

  public int size() {
    return changes.size() - first;
  }

  /** A view that lasts until the batch next changes. */
  public TableBatch changes() {
    return new TableBatch(shape, first == 0 ? changes : changes.subList(first, changes.size()));
  }

  public Change change(int event) {
    return changes.get(first + event);
  }

  public long offset(int event) {
    return offsets[first + event];
  }

  /** When an event was sent to Kafka. */
  public long timestampMs(int event) {
    return sentMs[first + event];
  }

  /** When the source committed an event, or failing that, when it was sent. */
  public long sourceTimeMs(int event) {
    long committed = change(event).sourceTimeMs();
    return committed > 0 ? committed : timestampMs(event);
  }

  public @Nullable SinkRecord original(int event) {
    return originals.isEmpty() ? null : originals.get(first + event);
  }

  /** A record holds its row again as structs and as Kafka's bytes, which may include the schema. */
  long bytes(int event) {
    return originals.isEmpty() ? change(event).bytes() : 4096 + 3 * change(event).bytes();
  }

  void dropFirst() {
    first++;
  }
}
