package io.rowtide.cluster.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.TableId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableRemovalTest {
  private static final TableId ORDERS = new TableId("public", "orders");

  @ParameterizedTest
  @ValueSource(strings = {"public.*", "public.orders, public.users", "PUBLIC.Orders,public.u*"})
  void onlyThatTableAndItsSettingsGo(String tables) {
    ConnectorConfig left =
        TableRemoval.without(
            new ConnectorConfig(
                "shop",
                Map.of(
                    "tables", tables,
                    "table.public.orders.snapshot.version", "2",
                    "table.public.users.snapshot.version", "3")),
            ORDERS);

    assertThat(left.captures(ORDERS)).isFalse();
    assertThat(left.captures(new TableId("public", "users"))).isTrue();
    assertThat(left.settings())
        .doesNotContainKey("table.public.orders.snapshot.version")
        .containsEntry("table.public.users.snapshot.version", "3");
  }

  @Test
  void otherTablesStayMasked() {
    ConnectorConfig left =
        TableRemoval.without(
            new ConnectorConfig(
                "shop",
                Map.of(
                    "tables", "public.*",
                    "transforms", "mask",
                    "transforms.mask.type", "io.rowtide.smt.Mask",
                    "transforms.mask.rules",
                        "public.orders.email:hash, public.users.email:hash, public.*.phone:null")),
            ORDERS);

    assertThat(left.get("transforms")).isEqualTo("mask");
    assertThat(left.get("transforms.mask.rules"))
        .isEqualTo("public.users.email:hash, public.*.phone:null");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {"topics.regex; shop\\..*|other", "topics; shop.a , shop.ab,shop.b, other"})
  void sinkKeepsItsOtherTopics(String key, String subscription) {
    ConnectorConfig left =
        TableRemoval.unsubscribed(new ConnectorConfig("sink", Map.of(key, subscription)), "shop.a");

    assertThat(List.of("shop.a", "shop.ab", "shop.b", "other"))
        .filteredOn(left.subscription())
        .containsExactly("shop.ab", "shop.b", "other");
  }
}
