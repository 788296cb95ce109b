package io.rowtide.source.partition;

import io.rowtide.source.read.CursorType;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A table's partitions in its checkpoint.
 *
 * @param map null if no range stands for them
 * @param owed what must still be read again. It has no values if there is no map.
 */
public record StoredPartitions(@Nullable PartitionMap map, PartitionChanges owed) {
  public static final StoredPartitions NONE = new StoredPartitions(null, PartitionChanges.NONE);

  private static final String WHOLE = "whole";
  private static final String STRADDLED = "straddled";

  /** Reads what {@link #words} wrote, or throws an unchecked exception. */
  public static StoredPartitions parse(List<String> words) {
    boolean whole = words.get(0).equals(WHOLE);
    PartitionChanges owed =
        new PartitionChanges(
            whole,
            whole ? TickRanges.NONE : TickRanges.between(numbers(words.get(0))),
            numbers(words.get(1)));
    if (words.size() == 2 && owed.values().isEmpty()) {
      return new StoredPartitions(null, owed);
    }
    List<Long> bounds = numbers(words.get(4));
    List<String> hashes = new ArrayList<>();
    for (int i = 0; i <= bounds.size(); i++) {
      hashes.add(words.get(5).substring(i * PartitionMap.HASH, (i + 1) * PartitionMap.HASH));
    }
    PartitionColumn column = new PartitionColumn(words.get(2), CursorType.valueOf(words.get(3)));
    return new StoredPartitions(
        new PartitionMap(
            column,
            bounds,
            hashes,
            words.size() > 8,
            Long.parseLong(words.get(6)),
            numbers(words.get(7))),
        owed);
  }

  public List<String> words() {
    List<String> words = new ArrayList<>();
    words.add(owed.whole() ? WHOLE : text(owed.values().bounds()));
    words.add(text(owed.departed()));
    if (map != null) {
      words.addAll(
          List.of(
              map.column().name(),
              map.column().type().name(),
              text(map.bounds()),
              String.join("", map.hashes()),
              Long.toString(map.horizon()),
              text(map.ids())));
      if (map.straddled()) {
        words.add(STRADDLED);
      }
    }
    return words;
  }

  /** Each number as its step from the one before, which is left out where it repeats. */
  private static String text(List<Long> numbers) {
    StringJoiner text = new StringJoiner(".", ".", "").setEmptyValue("");
    long last = 0;
    long lastStep = 0;
    for (long number : numbers) {
      long step = number - last;
      text.add(step == lastStep ? "" : Long.toString(step, Character.MAX_RADIX));
      last = number;
      lastStep = step;
    }
    return text.toString();
  }

  private static List<Long> numbers(String text) {
    List<Long> numbers = new ArrayList<>();
    String[] steps = text.split("\\.", -1);
    long last = 0;
    long step = 0;
    for (int i = 1; i < steps.length; i++) {
      step = steps[i].isEmpty() ? step : Long.parseLong(steps[i], Character.MAX_RADIX);
      last += step;
      numbers.add(last);
    }
    return numbers;
  }
}
