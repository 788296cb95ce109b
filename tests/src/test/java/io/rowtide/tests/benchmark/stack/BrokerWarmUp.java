package io.rowtide.tests.benchmark.stack;

import io.rowtide.cli.server.KafkaBroker;
import io.rowtide.tests.fixture.Topics;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Has a fresh broker compile its hot code, for which the first contender would otherwise pay. */
final class BrokerWarmUp {
  private static final int TOPICS = 40;
  private static final int RECORDS = 20_000;
  private static final int RECORD_BYTES = 3_000;

  private BrokerWarmUp() {}

  static void run(KafkaBroker broker) {
    List<String> names = IntStream.range(0, TOPICS).mapToObj(each -> "warm-up-" + each).toList();
    try (Topics topics = new Topics(broker)) {
      List<NewTopic> created =
          names.stream().map(name -> new NewTopic(name, 1, (short) 1)).toList();
      Topics.join(topics.admin().createTopics(created).all());
      produce(broker, names, "none");
      produce(broker, names, "lz4");
      consume(broker, names, 2 * RECORDS);
      Topics.join(topics.admin().deleteTopics(names).all());
    }
  }

  private static void produce(KafkaBroker broker, List<String> topics, String compression) {
    Map<String, Object> settings = broker.clientSettings();
    settings.put("compression.type", compression);
    settings.put("max.request.size", 8 * RECORD_BYTES);
    byte[] value = new byte[RECORD_BYTES];
    try (KafkaProducer<byte[], byte[]> producer =
        new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
      for (int i = 0; i < RECORDS; i++) {
        Future<?> unused = producer.send(new ProducerRecord<>(topics.get(i % TOPICS), value));
      }
    }
  }

  private static void consume(KafkaBroker broker, List<String> topics, int records) {
    Map<String, Object> settings = broker.clientSettings();
    settings.put("auto.offset.reset", "earliest");
    settings.put("fetch.max.bytes", 8 * RECORD_BYTES);
    try (KafkaConsumer<byte[], byte[]> consumer =
        new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      consumer.assign(topics.stream().map(topic -> new TopicPartition(topic, 0)).toList());
      for (int read = 0, polled = 1; read < records && polled > 0; read += polled) {
        polled = consumer.poll(Duration.ofSeconds(5)).count();
      }
    }
  }
}
