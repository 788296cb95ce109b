package io.rowtide.converter;

import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The most recently used codecs for reading. */
final class CodecsByPrefix {
  private final int capacity;

  /**
   * Each prefix holds a whole JSON object, so none starts with another. If a record starts with
   * one, it is therefore the greatest that sorts at or before the record.
   */
  private final NavigableMap<byte[], RecordCodec> sorted = new TreeMap<>(Arrays::compare);

  private final Set<RecordCodec> oldestFirst = new LinkedHashSet<>();
  private @Nullable RecordCodec last;

  CodecsByPrefix(int capacity) {
    this.capacity = capacity;
  }

  @Nullable RecordCodec find(byte[] record) {
    if (last != null && last.matches(record)) {
      return last;
    }
    Map.Entry<byte[], RecordCodec> floor = sorted.floorEntry(record);
    last = floor != null && floor.getValue().matches(record) ? floor.getValue() : null;
    if (last != null) {
      oldestFirst.remove(last);
      oldestFirst.add(last);
    }
    return last;
  }

  void add(RecordCodec codec) {
    sorted.put(codec.prefix(), codec);
    oldestFirst.add(codec);
    if (oldestFirst.size() > capacity) {
      RecordCodec oldest = oldestFirst.iterator().next();
      oldestFirst.remove(oldest);
      sorted.remove(oldest.prefix());
    }
  }
}
