package io.rowtide.sink.metrics;

/** Says by its labels which shard of which mirror a topic is, for queries to join on. */
public interface SinkShardMXBean {
  /** Always 1. */
  int getInfo();
}
