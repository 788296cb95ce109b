package io.rowtide.sink.ledger;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.RemedyStep;
import org.apache.kafka.common.TopicPartition;

/**
 * The events of one stream in one Kafka partition. A stream is the changes of one source table.
 *
 * @param name its shard's value in a shared mirror; {@link #SOLE} where the mirror has only one
 * @param topic the topic in Kafka, which tells tables of the same name apart
 */
public record StreamPartition(String name, TableId table, String topic, int partition) {
  public static final String SOLE = "";

  public boolean isShard() {
    return !name.equals(SOLE);
  }

  /** Words for the rows of a stream, given its name, in a mirror. */
  public static String placeOf(String name, TableId mirror) {
    return name.equals(SOLE) ? mirror.toString() : "the shard %s of %s".formatted(name, mirror);
  }

  /** The step that removes a stream's rows, given its name, and no other stream's. */
  public static RemedyStep removal(String name, String ofWholeMirror) {
    return RemedyStep.manual(
        name.equals(SOLE)
            ? ofWholeMirror
            : "delete the rows of the shard %s from the mirror".formatted(name));
  }

  /** The same stream in another partition. */
  public StreamPartition in(int other) {
    return new StreamPartition(name, table, topic, other);
  }

  public TopicPartition topicPartition() {
    return new TopicPartition(topic, partition);
  }

  /** Words for one of its records. */
  public String at(long offset) {
    return "offset %s of topic %s, partition %s".formatted(offset, topic, partition);
  }
}
