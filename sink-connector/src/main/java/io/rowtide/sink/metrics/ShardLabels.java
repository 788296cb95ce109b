package io.rowtide.sink.metrics;

import io.rowtide.core.metrics.JmxRegistration;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.StreamPartition;
import java.util.HashMap;
import java.util.Map;

/** Publishes a bean for each shard that a partition writes. The writer's thread also calls it. */
final class ShardLabels implements SinkShardMXBean, AutoCloseable {
  private final String connector;
  private final Map<StreamPartition, JmxRegistration> beans = new HashMap<>();
  private boolean closed;

  ShardLabels(String connector) {
    this.connector = connector;
  }

  synchronized void publish(LedgerEntry entry) {
    StreamPartition stream = entry.stream();
    if (!closed && stream.isShard() && stream.partition() == 0 && !beans.containsKey(stream)) {
      beans.put(
          stream,
          new JmxRegistration(
              this,
              "sink-shard",
              "connector",
              connector,
              "topic",
              stream.topic(),
              "mirror",
              entry.mirror().toString(),
              "shard",
              stream.name()));
    }
  }

  @Override
  public int getInfo() {
    return 1;
  }

  @Override
  public synchronized void close() {
    closed = true;
    beans.values().forEach(JmxRegistration::close);
  }
}
