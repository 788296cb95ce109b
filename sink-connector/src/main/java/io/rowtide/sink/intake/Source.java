package io.rowtide.sink.intake;

import io.rowtide.core.change.TableId;

/**
 * One table's events in one partition.
 *
 * @param topic the topic in Kafka, which tells tables of the same name apart
 * @param routedTopic the topic's name after transforms
 */
public record Source(TableId table, String topic, int partition, String routedTopic) {
  /** Words for one of its records. */
  public String at(long offset) {
    return "offset %s of topic %s, partition %s".formatted(offset, topic, partition);
  }
}
