package io.rowtide.lake.iceberg.upkeep;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import io.rowtide.lake.iceberg.file.FileEdit;
import io.rowtide.lake.iceberg.file.LiveFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.iceberg.Table;

/**
 * Chooses files to be written anew as one. Small files are merged with others of about their size,
 * so that a partition has few, and a row is rewritten only a few times as the table grows.
 */
public final class CompactionPlanner {
  private static final double MOST_DELETED = 0.2;
  private static final int FEWEST_MERGED = 6;

  // While changes are waiting, it takes more.
  private static final double URGENTLY_DELETED = 0.6;
  private static final int FEWEST_URGENT = 48;

  private static final int MOST_MERGED = 64;

  /** How much time the task has for a table. */
  public enum Load {
    /** Changes are waiting. */
    BEHIND,
    BUSY,
    /**
     * Every delete is to be folded in: a file's first one already slows some readers severalfold.
     */
    QUIET
  }

  private CompactionPlanner() {}

  /**
   * A group for each partition whose files are not as they should be.
   *
   * @param isSuspect whether a file's deleted rows must go, however few they are
   */
  public static List<List<LiveFile>> plan(
      Table table, List<LiveFile> files, Load load, Predicate<LiveFile> isSuspect) {
    boolean behind = load == Load.BEHIND;
    long target = FileEdit.targetBytes(table);
    Map<String, List<LiveFile>> partitions =
        files.stream()
            .sorted(Comparator.comparingLong(CompactionPlanner::liveBytes))
            .collect(
                groupingBy(
                    file ->
                        file.data().specId()
                            + " "
                            + requireNonNull(table.specs().get(file.data().specId()))
                                .partitionToPath(file.data().partition())));
    List<List<LiveFile>> groups = new ArrayList<>();
    for (List<LiveFile> partition : partitions.values()) {
      List<LiveFile> group = new ArrayList<>(smallest(partition, target));
      if (group.size() < (behind ? FEWEST_URGENT : FEWEST_MERGED)) {
        group.clear();
      }
      for (LiveFile file : partition) {
        double deleted = 1 - file.liveRows() / (double) file.data().recordCount();
        boolean isDue =
            behind
                ? deleted >= URGENTLY_DELETED
                : deleted >= MOST_DELETED
                    || (deleted > 0 && (load == Load.QUIET || isSuspect.test(file)));
        if (isDue && !group.contains(file)) {
          group.add(file);
        }
      }
      if (!group.isEmpty()) {
        groups.add(upTo(target, group));
      }
    }
    return groups;
  }

  /** The longest run from the smallest on whose last file is no larger than the others together. */
  private static List<LiveFile> smallest(List<LiveFile> bySize, long target) {
    int count = 0;
    long sum = 0;
    for (int at = 0; at < bySize.size() && liveBytes(bySize.get(at)) < target / 2; at++) {
      long bytes = liveBytes(bySize.get(at));
      count = bytes <= sum ? at + 1 : count;
      sum += bytes;
    }
    return bySize.subList(0, count);
  }

  /** A merge holds a row group of each file, however few of its rows are live. */
  private static List<LiveFile> upTo(long target, List<LiveFile> files) {
    int count = 0;
    long sum = 0;
    for (LiveFile file : files.subList(0, Math.min(files.size(), MOST_MERGED))) {
      sum += Math.max(liveBytes(file), Math.min(file.data().fileSizeInBytes(), target / 8));
      count += count == 0 || sum <= target ? 1 : 0;
    }
    return files.subList(0, count);
  }

  private static long liveBytes(LiveFile file) {
    return (long)
        (file.data().fileSizeInBytes() * (file.liveRows() / (double) file.data().recordCount()));
  }
}
