package io.rowtide.sink.task;

import io.rowtide.core.change.TableId;
import io.rowtide.sink.apply.StreamApplier;
import io.rowtide.sink.apply.StreamBuffer;
import io.rowtide.sink.ledger.StreamPartition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The appliers of the tables that one partition has. There is nearly always just one. */
final class PartitionStreams {
  private final TopicPartition partition;
  private final PartitionCursor cursor;
  private final Function<StreamPartition, StreamApplier> newApplier;
  private final Map<TableId, StreamApplier> appliers = new LinkedHashMap<>();
  private final Set<TableId> seen = new HashSet<>();
  private @Nullable StreamBuffer current;

  PartitionStreams(
      TopicPartition partition,
      PartitionCursor cursor,
      Function<StreamPartition, StreamApplier> newApplier) {
    this.partition = partition;
    this.cursor = cursor;
    this.newApplier = newApplier;
  }

  Collection<StreamApplier> all() {
    return appliers.values();
  }

  /** The buffer of the last record's table. */
  @Nullable StreamBuffer current() {
    return current;
  }

  /** The applier of a table that the ledger knows, which may never have another record. */
  StreamApplier applierOf(TableId table) {
    return appliers.computeIfAbsent(
        table,
        unused ->
            newApplier.apply(
                new StreamPartition(
                    StreamPartition.SOLE, table, partition.topic(), partition.partition())));
  }

  /** The buffer for a record's table. */
  StreamBuffer bufferOf(TableId table, String routedTopic) {
    if (current == null || !current.stream().table().equals(table)) {
      cursor.route(routedTopic);
      StreamApplier known = appliers.get(table);
      if (seen.add(table) && known != null && !known.routedTopic().equals(routedTopic)) {
        // It was made from the ledger, for a name that the transforms no longer give.
        appliers.remove(table);
      }
      current = applierOf(table).buffer();
    }
    return current;
  }

  /** The topic's name after transforms, as far as a table's records or the offset have told. */
  String routedTopicOf(TableId table) {
    StreamApplier known = appliers.get(table);
    return known == null ? cursor.routedTopic() : known.routedTopic();
  }

  List<StreamFault> faults() {
    List<StreamFault> faults = new ArrayList<>(0);
    all().forEach(applier -> StreamFault.of(applier).ifPresent(faults::add));
    return faults;
  }

  /**
   * Whether no more records are of use. A topic that is not named for its table may have others.
   */
  boolean isFull() {
    return current != null
        && current.isFull()
        && appliers.size() == 1
        && isNamedFor(partition.topic(), current.stream().table());
  }

  static boolean isNamedFor(String topic, TableId table) {
    return topic.endsWith("." + table);
  }

  void clear() {
    appliers.clear();
    seen.clear();
    current = null;
  }
}
