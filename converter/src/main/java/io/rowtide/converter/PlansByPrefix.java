package io.rowtide.converter;

import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The most recently used plans for reading. */
final class PlansByPrefix {
  private final int capacity;

  /**
   * Each prefix holds a whole JSON object, so none starts with another. If a record starts with
   * one, it is therefore the greatest that sorts at or before the record.
   */
  private final NavigableMap<byte[], Plan> sorted = new TreeMap<>(Arrays::compare);

  private final Set<Plan> oldestFirst = new LinkedHashSet<>();
  private @Nullable Plan last;

  PlansByPrefix(int capacity) {
    this.capacity = capacity;
  }

  @Nullable Plan find(byte[] record) {
    if (last != null && last.matches(record)) {
      return last;
    }
    Map.Entry<byte[], Plan> floor = sorted.floorEntry(record);
    last = floor != null && floor.getValue().matches(record) ? floor.getValue() : null;
    if (last != null) {
      oldestFirst.remove(last);
      oldestFirst.add(last);
    }
    return last;
  }

  void add(Plan plan) {
    sorted.put(plan.prefix(), plan);
    oldestFirst.add(plan);
    if (oldestFirst.size() > capacity) {
      Plan oldest = oldestFirst.iterator().next();
      oldestFirst.remove(oldest);
      sorted.remove(oldest.prefix());
    }
  }
}
