package io.rowtide.source.method.log;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.source.catalog.SourceTable;
import io.rowtide.source.catalog.TableColumns;
import io.rowtide.source.partition.PartitionChanges;
import io.rowtide.source.partition.PartitionColumn;
import io.rowtide.source.partition.PartitionLayout;
import io.rowtide.source.partition.PartitionLayout.Partition;
import io.rowtide.source.partition.PartitionMap;
import io.rowtide.source.partition.TickRanges;
import io.rowtide.source.read.CursorBounds;
import io.rowtide.source.read.Page;
import io.rowtide.source.read.ReadableTable;
import io.rowtide.source.read.RowStream;
import io.rowtide.source.read.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Random;

/** The simulated table as queries and the catalog show it: in partitions by ranges of its key. */
final class SimulatedPartitions implements ReadableTable {
  private static final int WIDTH = 7;
  private static final int COUNT = 4;

  private final Shape shape;
  private final NavigableMap<Integer, Row> rows;
  private final List<Partition> partitions = new ArrayList<>();
  private int changes;

  SimulatedPartitions(Shape shape, NavigableMap<Integer, Row> rows) {
    this.shape = shape;
    this.rows = rows;
    for (int from = 0; from < COUNT * WIDTH; from += WIDTH) {
      partitions.add(new Partition("first" + from, TickRanges.of(from, from + WIDTH)));
    }
  }

  /** Empties a partition, and sometimes gives it other rows, with nothing in the log. */
  void replaceOne(Random random, int keys) {
    int number = random.nextInt(keys) / WIDTH;
    boolean fills = random.nextBoolean();
    changes++;
    for (int key = number * WIDTH; key < (number + 1) * WIDTH; key++) {
      rows.remove(key);
      if (fills && random.nextBoolean()) {
        rows.put(key, new Row(key, -changes, -changes));
      }
    }
    partitions.set(number, new Partition("later" + changes, partitions.get(number).values()));
  }

  SourceTable describe() {
    return new Described(shape, "v" + changes, List.copyOf(partitions));
  }

  @Override
  public Shape shape() {
    return shape;
  }

  @Override
  public RowStream open(Select select) {
    throw new AssertionError("only a table with no key is read so");
  }

  @Override
  public Page page(Select select, int limit, long bytes) {
    CursorBounds bounds = select.bounds();
    int after = select.after().isEmpty() ? -1 : Integer.parseInt(select.after().get(0));
    List<Row> rest =
        rows.tailMap(after, false).keySet().stream()
            .filter(key -> bounds == null || (bounds.from() <= key && key < bounds.to()))
            .limit(limit + 1L)
            .map(rows::get)
            .toList();
    return rest.size() > limit
        ? new Page(rest.subList(0, limit), List.of(rest.get(limit - 1).cell(0).toString()))
        : new Page(rest, null);
  }

  private record Described(Shape shape, String fingerprint, List<Partition> all)
      implements SourceTable {
    @Override
    public TableColumns allColumns() {
      return TableColumns.named(shape.table(), List.of("id", "n", "big"), List.of("id"));
    }

    @Override
    public Optional<String> carryForward(String earlier) {
      return Optional.of(fingerprint).filter(earlier::equals);
    }

    @Override
    public Optional<Carried> carryForward(String earlier, Optional<PartitionMap> map) {
      PartitionChanges changes =
          earlier.equals(fingerprint)
              ? PartitionChanges.NONE
              : map.map(old -> PartitionChanges.of(old.differences(all)))
                  .orElse(PartitionChanges.WHOLE);
      return Optional.of(new Carried(fingerprint, changes));
    }

    @Override
    public Optional<PartitionLayout> partitions() {
      return PartitionColumn.of(shape, "id")
          .map(column -> new PartitionLayout(column, all, 0, List.of()));
    }
  }
}
