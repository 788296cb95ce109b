package io.rowtide.source.engine.mysql;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.mysql.MySqlDatabase;
import io.rowtide.source.engine.CatalogRows;
import io.rowtide.source.partition.BoundText;
import io.rowtide.source.partition.PartitionColumn;
import io.rowtide.source.partition.PartitionLayout;
import io.rowtide.source.partition.PartitionLayout.Partition;
import io.rowtide.source.partition.TickRanges;
import io.rowtide.source.read.CursorType;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads which values each partition of a table holds. That opens every partition, so an answer is
 * kept until DDL in the log names its table.
 */
public final class MySqlPartitions {
  private static final String PARTITIONS =
      """
      SELECT COALESCE(PARTITION_NAME, ''), COALESCE(PARTITION_METHOD, ''),
             COALESCE(PARTITION_EXPRESSION, ''), COALESCE(PARTITION_DESCRIPTION, '')
      FROM information_schema.PARTITIONS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?
        AND COALESCE(SUBPARTITION_ORDINAL_POSITION, 1) = 1 ORDER BY PARTITION_ORDINAL_POSITION""";

  /** A function of one column, or the first of a list of columns. */
  private static final Pattern EXPRESSION =
      Pattern.compile(
          "(?i)(?:(to_days|to_seconds|year|unix_timestamp|floor\\(unix_timestamp)\\()?[`\"]?([^`\"(), ]+)[`\"]?\\)*(,.*)?");

  /** What TO_DAYS gives for 1970-01-01. */
  private static final long EPOCH_DAYS = 719_528;

  private static final long DAY_SECONDS = 86_400;

  /** A row of the catalog. */
  record Entry(String name, String method, String expression, String description) {}

  private final Connection connection;
  private final Map<TableId, List<Entry>> known = new HashMap<>();

  public MySqlPartitions(Connection connection) {
    this.connection = connection;
  }

  public void forget(TableId table) {
    known.remove(table);
  }

  public void forgetAll() {
    known.clear();
  }

  /** The log's statements are followed only for captured tables. */
  public void keepOnly(Set<TableId> captured) {
    known.keySet().retainAll(captured);
  }

  /**
   * Empty unless ranges of a column stand for its partitions. Each stamp is a name in lower case.
   */
  public Optional<PartitionLayout> layoutOf(MySqlTable table) throws SQLException {
    TableId id = table.shape().table();
    List<Entry> entries = known.get(id);
    if (entries == null) {
      entries =
          Sql.list(connection, PARTITIONS, CatalogRows.as(Entry.class), id.schema(), id.name());
    }
    if (entries.isEmpty() && Sql.exists(connection, "SHOW WARNINGS")) {
      // MariaDB leaves such a table out. As in the rest of the catalog, this counts as an outage.
      throw new SQLException("DDL has a table locked", "HY000", MySqlDatabase.LOCK_TIMEOUT);
    } else if (entries.isEmpty()) {
      return Optional.empty();
    }
    known.put(id, entries);
    List<Entry> all = entries;
    Matcher expression = EXPRESSION.matcher(all.get(0).expression());
    if (!expression.matches() || table.typeOf(expression.group(2)).matches("year|bit")) {
      return Optional.empty();
    }
    String function = Optional.ofNullable(expression.group(1)).orElse("").toLowerCase(Locale.ROOT);
    return PartitionColumn.of(table.shape(), expression.group(2))
        .flatMap(column -> new Bounds(column, function, expression.group(3) == null).layout(all));
  }

  /**
   * Turns the bounds of the function into those of its column.
   *
   * @param alone whether the table is partitioned by no other column
   */
  record Bounds(PartitionColumn column, String function, boolean alone) {
    Optional<PartitionLayout> layout(List<Entry> entries) {
      String method = entries.get(0).method();
      List<Partition> partitions =
          method.startsWith("RANGE")
              ? ranges(entries)
              : method.startsWith("LIST") && alone ? lists(entries) : List.of();
      return partitions.isEmpty()
          ? Optional.empty()
          : Optional.of(new PartitionLayout(column, partitions, 0, List.of()));
    }

    /**
     * With more columns, two neighbours can both have a bound's own value in the first. A name must
     * lead to all of its partition's values, so there is then no layout.
     */
    private List<Partition> ranges(List<Entry> entries) {
      List<Partition> partitions = new ArrayList<>();
      long from = Long.MIN_VALUE;
      for (Entry entry : entries) {
        OptionalLong to =
            entry.description().equals("MAXVALUE")
                ? OptionalLong.of(Long.MAX_VALUE)
                : lowest(entry.description(), 0);
        if (to.isEmpty() || !alone) {
          return List.of();
        }
        partitions.add(partition(entry, TickRanges.of(from, to.getAsLong())));
        from = to.getAsLong();
      }
      return partitions;
    }

    /**
     * Leaves out a partition that takes NULL, which a function gives for odd dates. So it does
     * MariaDB's default partition, which that server describes as if it held just zero.
     */
    private List<Partition> lists(List<Entry> entries) {
      List<Partition> partitions = new ArrayList<>();
      for (Entry entry : entries) {
        List<TickRanges> values = new ArrayList<>();
        String[] items = entry.description().split(",", -1);
        for (String item : items) {
          lowest(item, 0)
              .ifPresent(
                  from -> lowest(item, 1).ifPresent(to -> values.add(TickRanges.of(from, to))));
        }
        if (values.size() == items.length && !entry.description().equals("0")) {
          partitions.add(partition(entry, TickRanges.union(values)));
        }
      }
      return partitions;
    }

    private static Partition partition(Entry entry, TickRanges values) {
      return new Partition(entry.name().toLowerCase(Locale.ROOT), values);
    }

    /** The column's lowest value at which the function reaches a bound, plus so much. */
    private OptionalLong lowest(String bound, int plus) {
      CursorType type = column.type();
      OptionalLong parsed = BoundText.ticks(bound, function.isEmpty() ? type : CursorType.NUMBER);
      if (parsed.isEmpty()) {
        return parsed;
      }
      long value = parsed.getAsLong() + plus;
      boolean local = type == CursorType.DATE || type == CursorType.TIMESTAMP;
      if (function.isEmpty()) {
        // The text of a TIMESTAMP is in some session's zone.
        return type == CursorType.INSTANT ? OptionalLong.empty() : OptionalLong.of(value);
      } else if (function.equals("year") && local && value > 0 && value <= 10_000) {
        return OptionalLong.of(column.startOf(LocalDate.of((int) value, 1, 1).toEpochDay()));
      } else if (function.equals("to_days") && local && Math.abs(value) < 10 * EPOCH_DAYS) {
        return OptionalLong.of(column.startOf(value - EPOCH_DAYS));
      } else if (Math.abs(value) > 10 * EPOCH_DAYS * DAY_SECONDS) {
        return OptionalLong.empty();
      } else if (function.equals("to_seconds") && type == CursorType.TIMESTAMP) {
        return OptionalLong.of((value - EPOCH_DAYS * DAY_SECONDS) * 1_000_000);
      }
      return function.endsWith("unix_timestamp") && type == CursorType.INSTANT
          ? OptionalLong.of(value * 1_000_000)
          : OptionalLong.empty();
    }
  }
}
