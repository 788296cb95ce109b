package io.rowtide.sink.task;

import io.rowtide.core.change.TableId;
import io.rowtide.sink.apply.StreamApplier;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.metrics.PartitionMetrics;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;

/** A record that cannot be decoded. It names no table, so it holds all that follow it up. */
record UnreadableRecord(
    long offset, TableBlockedException refusal, PartitionMetrics.Waiting since) {
  /** Takes the first offset that will not be decoded. */
  static UnreadableRecord of(SinkRecord record, long offset, TableBlockedException refusal) {
    long sentMs = Objects.requireNonNullElse(record.timestamp(), System.currentTimeMillis());
    return new UnreadableRecord(offset, refusal, new PartitionMetrics.Waiting(sentMs, sentMs));
  }

  /** One for each table that the partition is known to have, or else one for its topic. */
  List<StreamFault> faults(
      TopicPartition partition, String routedTopic, Collection<StreamApplier> appliers) {
    if (appliers.isEmpty()) {
      TableId unknown = new TableId("", partition.topic());
      StreamPartition stream =
          new StreamPartition(
              StreamPartition.SOLE, unknown, partition.topic(), partition.partition());
      return List.of(new StreamFault(stream, routedTopic, refusal.faultOf(unknown), false, null));
    }
    return appliers.stream().map(this::faultOf).toList();
  }

  /** A block is at an earlier record, and so comes first. */
  private StreamFault faultOf(StreamApplier applier) {
    StreamPartition stream = applier.buffer().stream();
    return StreamFault.of(applier)
        .filter(fault -> !fault.isGap())
        .orElseGet(
            () ->
                new StreamFault(
                    stream, applier.routedTopic(), refusal.faultOf(stream.table()), false, null));
  }
}
