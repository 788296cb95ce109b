package io.rowtide.sink.intake;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableBatch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * A {@link TableBatch}, with what Kafka says of each change. An event is a change and its place.
 */
public final class EventBatch {
  private final Shape shape;
  private final Map<String, String> hidden;
  private final List<Change> changes = new ArrayList<>();
  private final List<RecordPlace> places = new ArrayList<>();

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

  void addAll(List<Change> more, RecordPlace place) {
    changes.addAll(more);
    places.addAll(Collections.nCopies(more.size(), place));
  }

  /** Adds another batch's events, from one index up to another. */
  public void addAll(EventBatch other, int from, int to) {
    changes.addAll(other.changes.subList(other.first + from, other.first + to));
    places.addAll(other.places.subList(other.first + from, other.first + to));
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

  public RecordPlace place(int event) {
    return places.get(first + event);
  }

  public long offset(int event) {
    return place(event).offset();
  }

  /** When an event was sent to Kafka. */
  public long timestampMs(int event) {
    return place(event).timestampMs();
  }

  /** When the source committed an event, or failing that, when it was sent. */
  public long sourceTimeMs(int event) {
    long committed = change(event).sourceTimeMs();
    return committed > 0 ? committed : timestampMs(event);
  }

  long bytes(int event) {
    return place(event).bytesOf(change(event));
  }

  void dropFirst() {
    first++;
  }
}
