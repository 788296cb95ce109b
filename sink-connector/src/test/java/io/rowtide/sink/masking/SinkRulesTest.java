package io.rowtide.sink.masking;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SinkRulesTest {
  private static final String STOCK = "org.apache.kafka.connect.transforms.";
  private static final TableId TABLE = new TableId("public", "t");

  @Test
  void routersAndTransformsOfOtherTopicsBearOnNoRow() {
    assertThat(rules("filter,route").describe(TABLE, "shop.public.t")).isEmpty();
    assertThat(rules("filter,route").describe(TABLE, "heartbeats")).isNotEmpty();
  }

  @Test
  void aPredicateAfterARouterMayMatchAnyTopic() {
    assertThat(rules("route,filter").describe(TABLE, "shop.public.t")).isNotEmpty();
  }

  private static SinkRules rules(String order) {
    return new SinkRules(
        new Settings(
            List.of(),
            Map.of(
                "transforms",
                order,
                "transforms.route.type",
                STOCK + "RegexRouter",
                "transforms.filter.type",
                STOCK + "Filter",
                "transforms.filter.predicate",
                "beat",
                "predicates.beat.type",
                STOCK + "predicates.TopicNameMatches",
                "predicates.beat.pattern",
                "heartbeat.*")));
  }
}
