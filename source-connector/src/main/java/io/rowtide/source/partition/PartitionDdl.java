package io.rowtide.source.partition;

import java.util.List;

/**
 * What a statement in the log does to partitions, which it names as their stamps have it.
 *
 * @param altered those whose rows it removes or replaces
 * @param removed those whose names no longer stand for the same values
 * @param bounded false if it can also touch rows outside their bounds
 */
public record PartitionDdl(List<String> altered, List<String> removed, boolean bounded) {
  public static final PartitionDdl UNBOUNDED = new PartitionDdl(List.of(), List.of(), false);
}
