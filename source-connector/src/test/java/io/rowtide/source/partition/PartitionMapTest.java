package io.rowtide.source.partition;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.source.partition.PartitionLayout.Partition;
import io.rowtide.source.read.CursorType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartitionMapTest {
  private static final PartitionColumn AT = new PartitionColumn("made at", CursorType.INSTANT);
  private static final long DAY = CursorType.MICROS_PER_DAY;

  @Test
  void thousandsOfPartitionsTakeLittleRoomAndTheOldestStayExact() {
    List<Partition> days = days(5000);
    PartitionMap map = map(days);
    StoredPartitions stored =
        new StoredPartitions(
            map, new PartitionChanges(false, TickRanges.of(Long.MIN_VALUE, -5), List.of(9L, 3L)));

    assertThat(String.join(" ", stored.words())).hasSizeLessThan(7000);
    assertThat(StoredPartitions.parse(stored.words())).isEqualTo(stored);
    assertThat(map.differences(days)).isEqualTo(TickRanges.NONE);
    assertThat(map.differences(days.subList(2, 5000))).isEqualTo(TickRanges.of(0, 2 * DAY));
  }

  @Test
  void aPartitionThatSharesItsSegmentIsReadWithItsNeighbours() {
    List<Partition> days = days(5000);
    PartitionMap map = map(days);
    days.remove(3000);

    TickRanges.Span read = map.differences(days).spans().get(0);

    assertThat(read.from()).isBetween(2980 * DAY, 3000 * DAY);
    assertThat(read.to()).isBetween(3001 * DAY, 3020 * DAY);
    assertThat(map.valuesOf("p3000")).isEmpty();
    assertThat(map.valuesOf("p1")).contains(TickRanges.of(DAY, 2 * DAY));
  }

  @ParameterizedTest
  @CsvSource({"400, true", "600, false"})
  void aListStandsForAllOfItsValuesOrForNone(int ids, boolean exact) {
    List<Partition> lists = new ArrayList<>();
    for (int first = 0; first < 4; first++) {
      List<TickRanges> values =
          LongStream.iterate(first, id -> id < ids, id -> id + 4)
              .mapToObj(id -> TickRanges.of(id, id + 1))
              .toList();
      lists.add(new Partition("p" + first, TickRanges.union(values)));
    }
    StoredPartitions stored = new StoredPartitions(map(lists), PartitionChanges.NONE);

    PartitionMap map = StoredPartitions.parse(stored.words()).map().without("p0");

    assertThat(stored.map().valuesOf("p1").orElse(null))
        .isEqualTo(exact ? lists.get(1).values() : null);
    assertThat(map.valuesOf("p1").isPresent()).isEqualTo(exact);
  }

  @Test
  void theNextPartitionTakesOverADroppedRange() {
    PartitionMap map = map(days(3)).without("p0");

    assertThat(map.valuesOf("p0")).isEmpty();
    assertThat(map.valuesOf("p1")).contains(TickRanges.of(0, 2 * DAY));
    assertThat(map.valuesOf("p2")).contains(TickRanges.of(2 * DAY, 3 * DAY));
  }

  @Test
  void aBoundThatSomeEngineCannotReadIsLeftOpen() {
    long year500 = CursorType.ticks(Instant.parse("0500-01-01T00:00:00Z"));

    TickRanges widened = AT.widen(TickRanges.of(year500, 0));

    assertThat(AT.range(widened.spans().get(0)).from()).isEqualTo("*");
    assertThat(AT.range(widened.spans().get(0)).to()).isEqualTo("1970-01-01T00:00:00Z");
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '"',
      value = {
        "NUMBER, '-5', -5",
        "NUMBER, 18446744073709551615,",
        "DATE, '1970-01-03', 2",
        "DATE, 'infinity',",
        "DATE, '0044-03-15 BC',",
        "TIMESTAMP, '1970-01-02', 86400000000",
        "TIMESTAMP, '1970-01-01 00:00:01.5', 1500000",
        "TIMESTAMP, '1970-02-30 00:00:00',",
        "INSTANT, '1970-01-01 01:00:00+01', 0",
        "INSTANT, '1970-01-01 05:30:01+05:30', 1000000"
      })
  void aBoundIsReadExactlyOrNotAtAll(CursorType type, String text, Long ticks) {
    assertThat(BoundText.ticks(text, type).stream().boxed().findAny().orElse(null))
        .isEqualTo(ticks);
  }

  private static PartitionMap map(List<Partition> partitions) {
    List<Long> ids =
        LongStream.range(0, partitions.size()).map(i -> 20_000 + i * 5).boxed().toList();
    return PartitionMap.of(new PartitionLayout(AT, partitions, 99_999, ids), 512);
  }

  private static List<Partition> days(int count) {
    List<Partition> days = new ArrayList<>();
    for (long day = 0; day < count; day++) {
      days.add(new Partition("p" + day, TickRanges.of(day * DAY, (day + 1) * DAY)));
    }
    return days;
  }
}
