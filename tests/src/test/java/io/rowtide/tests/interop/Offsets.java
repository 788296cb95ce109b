package io.rowtide.tests.interop;

import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Topics;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** What a pipeline's sink has committed. */
final class Offsets {
  private Offsets() {}

  /** Of partition 0; zero if none. */
  static long committed(Pipeline pipeline, String topic) {
    String group = "connect-" + pipeline.sinkConnector().name();
    OffsetAndMetadata offset =
        Topics.join(
                pipeline
                    .topics()
                    .admin()
                    .listConsumerGroupOffsets(group)
                    .partitionsToOffsetAndMetadata())
            .get(new TopicPartition(topic, 0));
    return offset == null ? 0 : offset.offset();
  }
}
