package io.rowtide.source.method.trigger;

import io.rowtide.core.Digest;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.source.catalog.Cascade;
import io.rowtide.source.catalog.SourceTable;
import io.rowtide.source.catalog.TableColumns;
import io.rowtide.source.partition.PartitionChanges;
import io.rowtide.source.partition.PartitionLayout;
import io.rowtide.source.partition.PartitionMap;
import io.rowtide.source.read.ReadableTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * A chosen table and its triggers.
 *
 * @param stamp changes if they may have missed anything; empty while they are not in order
 * @param blind whether it can lose rows in a way that neither they nor the stamp show
 * @param keyRow makes a row that has only its key, from the parts that a trigger wrote
 */
public record TriggerTable(
    SourceTable table,
    ReadableTable rows,
    String stamp,
    boolean blind,
    Function<List<String>, Row> keyRow)
    implements SourceTable {
  /** With a new shadow table, whatever the old one held is lost. */
  TriggerTable under(String shadowId) {
    return new TriggerTable(
        table,
        rows,
        isInOrder() && !shadowId.isEmpty() ? Digest.hex(8, stamp, shadowId) : "",
        blind,
        keyRow);
  }

  boolean isInOrder() {
    return !stamp.isEmpty();
  }

  @Override
  public Shape shape() {
    return table.shape();
  }

  @Override
  public TableColumns allColumns() {
    return table.allColumns();
  }

  @Override
  public String fingerprint() {
    return stamp + "~" + table.fingerprint();
  }

  @Override
  public Optional<String> carryForward(String earlier) {
    String start = stamp + "~";
    return earlier.startsWith(start)
        ? table.carryForward(earlier.substring(start.length())).map(start::concat)
        : Optional.empty();
  }

  /** On MySQL, any change of a partition changes the stamp, which says no more than that. */
  @Override
  public Optional<Carried> carryForward(String earlier, Optional<PartitionMap> map) {
    String start = stamp + "~";
    return table
        .carryForward(earlier.substring(earlier.indexOf('~') + 1), map)
        .map(
            carried ->
                new Carried(
                    start + carried.fingerprint(),
                    earlier.startsWith(start) ? carried.changes() : PartitionChanges.WHOLE));
  }

  @Override
  public Optional<PartitionLayout> partitions() {
    return table.partitions();
  }

  @Override
  public boolean missesChanges() {
    return blind || table.missesChanges();
  }

  @Override
  public Map<TableId, Cascade> cascades() {
    return table.cascades();
  }
}
