package io.rowtide.source.partition;

import java.util.List;

/**
 * A table's partitions, as the catalog has them.
 *
 * @param horizon the highest id among them, where the engine gives ids that rise
 * @param ids the ids by which the log names them, if it does
 */
public record PartitionLayout(
    PartitionColumn column, List<Partition> partitions, long horizon, List<Long> ids) {

  /**
   * One that holds rows.
   *
   * @param stamp its name, where the log tells what happens to it. Otherwise, a text that changes
   *     when its rows may have changed unlogged.
   * @param values those that its rows can have, if not more
   */
  public record Partition(String stamp, TickRanges values) {}
}
