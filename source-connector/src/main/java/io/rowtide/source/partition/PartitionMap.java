package io.rowtide.source.partition;

import io.rowtide.core.Digest;
import io.rowtide.source.partition.PartitionLayout.Partition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What an offset keeps of a layout. The column's values are cut into segments, each with a hash of
 * the partitions that reach into it. Its size has a limit, past which neighbours share a segment.
 *
 * @param bounds where each segment but the first begins
 * @param straddled whether some partition has a segment to itself and also shares one, as a list
 *     can. No partition's own segments can then be taken for all of its values.
 */
public record PartitionMap(
    PartitionColumn column,
    List<Long> bounds,
    List<String> hashes,
    boolean straddled,
    long horizon,
    List<Long> ids) {
  static final int HASH = 6;
  private static final String NO_PARTITION = hash(List.of());

  /** Takes the most segments, which is at least 4. */
  public static PartitionMap of(PartitionLayout layout, int most) {
    List<Long> all =
        layout.partitions().stream()
            .flatMap(partition -> partition.values().bounds().stream())
            .filter(bound -> bound != Long.MIN_VALUE && bound != Long.MAX_VALUE)
            .distinct()
            .sorted()
            .toList();
    List<Long> bounds = thin(all, most - 1);
    List<Set<String>> stamps = stamps(bounds, layout.partitions());
    return new PartitionMap(
        layout.column(),
        bounds,
        hashes(stamps),
        anyStraddles(stamps),
        layout.horizon(),
        layout.ids().stream().sorted().limit(most).toList());
  }

  /** The lowest partitions are the next to be dropped, so they keep a segment each. */
  private static List<Long> thin(List<Long> all, int most) {
    if (all.size() <= most) {
      return all;
    }
    int exact = most / 2;
    long rest = (long) all.size() - exact;
    return IntStream.range(0, most)
        .map(i -> i < exact ? i : exact - 1 + (int) ((i - exact + 1) * rest / (most - exact)))
        .mapToObj(all::get)
        .toList();
  }

  /** The segments in which these are not the partitions that the map was made of. */
  public TickRanges differences(List<Partition> partitions) {
    List<String> now = hashes(stamps(bounds, partitions));
    return values(IntStream.range(0, now.size()).filter(i -> !now.get(i).equals(hashes.get(i))));
  }

  /** Empty unless a partition with this stamp is sure to have all its segments to itself. */
  public Optional<TickRanges> valuesOf(String stamp) {
    String hash = hash(List.of(stamp));
    TickRanges values =
        values(IntStream.range(0, hashes.size()).filter(i -> hashes.get(i).equals(hash)));
    return straddled || values.isEmpty() ? Optional.empty() : Optional.of(values);
  }

  /** The map once a partition has gone, and the next one up may have taken over its values. */
  public PartitionMap without(String stamp) {
    String hash = hash(List.of(stamp));
    List<Long> keptBounds = new ArrayList<>();
    List<String> kept = new ArrayList<>();
    for (int i = 0; i < bounds.size(); i++) {
      if (!hashes.get(i).equals(hash)) {
        keptBounds.add(bounds.get(i));
        kept.add(hashes.get(i));
      }
    }
    String last = hashes.get(bounds.size());
    kept.add(last.equals(hash) ? NO_PARTITION : last);
    return new PartitionMap(column, keptBounds, kept, straddled, horizon, ids);
  }

  private TickRanges values(IntStream segments) {
    return TickRanges.union(
        segments
            .mapToObj(
                i ->
                    TickRanges.of(
                        i == 0 ? Long.MIN_VALUE : bounds.get(i - 1),
                        i == bounds.size() ? Long.MAX_VALUE : bounds.get(i)))
            .toList());
  }

  private static boolean anyStraddles(List<Set<String>> segments) {
    Set<String> alone = new HashSet<>();
    Set<String> sharing = new HashSet<>();
    segments.forEach(stamps -> (stamps.size() == 1 ? alone : sharing).addAll(stamps));
    return !Collections.disjoint(alone, sharing);
  }

  private static List<String> hashes(List<Set<String>> segments) {
    return segments.stream().map(PartitionMap::hash).toList();
  }

  /** For each segment, the partitions that reach into it. */
  private static List<Set<String>> stamps(List<Long> bounds, List<Partition> partitions) {
    List<Set<String>> stamps =
        Stream.<Set<String>>generate(HashSet::new).limit(bounds.size() + 1L).toList();
    for (Partition partition : partitions) {
      for (TickRanges.Span span : partition.values().spans()) {
        int last = segmentOf(span.to() - 1, bounds);
        for (int i = segmentOf(span.from(), bounds); i <= last; i++) {
          stamps.get(i).add(partition.stamp());
        }
      }
    }
    return stamps;
  }

  private static int segmentOf(long value, List<Long> bounds) {
    int at = Collections.binarySearch(bounds, value);
    return at < 0 ? -at - 1 : at + 1;
  }

  private static String hash(Collection<String> stamps) {
    return Digest.base64(HASH, stamps.stream().sorted().toArray());
  }

  /** Holds no bound, so that a value cannot reach a log by accident. */
  @Override
  public String toString() {
    return hashes.size() + " segments of " + column.name();
  }
}
