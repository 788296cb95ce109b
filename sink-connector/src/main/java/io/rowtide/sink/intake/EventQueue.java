package io.rowtide.sink.intake;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Shape;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** One stream's events in order, gathered into batches, and the heap that they hold. */
public final class EventQueue implements Iterable<EventBatch> {
  private final Deque<EventBatch> batches = new ArrayDeque<>();
  private int size;
  private long bytes;
  private long newestMs;

  /** Adds changes of one shape, of which there must be some, with their columns' labels. */
  public void add(List<Change> changes, Map<String, String> hidden, RecordPlace place) {
    Shape shape = changes.get(0).shape();
    EventBatch last = batches.peekLast();
    if (last == null || !last.takes(shape, hidden)) {
      last = new EventBatch(shape, hidden);
      batches.add(last);
    }
    last.addAll(changes, place);
    size += changes.size();
    for (Change change : changes) {
      bytes += place.bytesOf(change);
    }
    newestMs = Math.max(newestMs, place.timestampMs());
  }

  /** Appends the events of another queue, which the caller must then clear. */
  public void addAll(EventQueue other) {
    batches.addAll(other.batches);
    size += other.size;
    bytes += other.bytes;
  }

  /** The batch that has the first event. There must be one. */
  public EventBatch head() {
    return batches.element();
  }

  /** Removes so many events from the start. */
  public void drop(int events) {
    if (events == size) {
      clear();
      return;
    }
    for (int i = 0; i < events; i++) {
      EventBatch head = head();
      bytes -= head.bytes(0);
      size--;
      head.dropFirst();
      if (head.size() == 0) {
        batches.remove();
      }
    }
  }

  /**
   * Keeps the first event, and those after it that fit in so many bytes. Returns the offset of the
   * first that it has removed, if any.
   */
  public OptionalLong trimTo(long mostBytes) {
    if (bytes <= mostBytes) {
      return OptionalLong.empty();
    }
    List<EventBatch> all = List.copyOf(batches);
    clear();
    for (EventBatch batch : all) {
      for (int i = 0; i < batch.size(); i++) {
        if (size > 0 && bytes + batch.bytes(i) > mostBytes) {
          return OptionalLong.of(batch.offset(i));
        }
        add(List.of(batch.change(i)), batch.hidden(), batch.place(i));
      }
    }
    return OptionalLong.empty();
  }

  /** Removes the events before one that it has. */
  @SuppressWarnings("ReferenceEquality") // A replay brings equal changes.
  public void dropBefore(Change event) {
    while (head().change(0) != event) {
      drop(1);
    }
  }

  public void clear() {
    batches.clear();
    size = 0;
    bytes = 0;
    newestMs = 0;
  }

  /** Whether it begins or ends with events of a snapshot. */
  public boolean hasSnapshot() {
    if (isEmpty()) {
      return false;
    }
    Change last = batches.getLast().change(batches.getLast().size() - 1);
    return head().change(0).op() == Op.SNAPSHOT || last.op() == Op.SNAPSHOT || last.endsSnapshot();
  }

  public boolean isEmpty() {
    return size == 0;
  }

  public int size() {
    return size;
  }

  public long bytes() {
    return bytes;
  }

  /** The latest time at which any event that was added singly had been sent to Kafka. */
  public long newestMs() {
    return newestMs;
  }

  @Override
  public Iterator<EventBatch> iterator() {
    return batches.iterator();
  }
}
