package io.rowtide.sink.task;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.TableId;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PartitionStreamsTest {
  @Test
  void aTopicThatOnlyEndsWithATablesNameMayHaveOthers() {
    TableId orders = new TableId("public", "orders");
    assertThat(Stream.of("shop.public.orders", "all_orders", "all.orders", "shop.nonpublic.orders"))
        .filteredOn(topic -> PartitionStreams.isNamedFor(topic, orders))
        .containsExactly("shop.public.orders");
  }
}
