package io.rowtide.sink.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShardValueTest {
  @ParameterizedTest
  @CsvSource({
    "{prefix},          north.s.orders_07,     north",
    "{prefix},          eu.north.s.orders_07,  eu.north",
    "{prefix},          orders,                orders",
    "{source},          eu.north.s.orders_07,  north",
    "{source}-{schema}, north.s.orders_07,     north-s",
    "{table},           north.s.orders_07,     orders_07",
    "St. John's $1,     north.s.orders_07,     St. John's $1"
  })
  void aValueComesFromTheTableAndItsTopic(String template, String topic, String value) {
    assertThat(ShardValue.parse(template).resolve(new TableId("s", "orders_07"), topic))
        .isEqualTo(value);
  }

  @ParameterizedTest
  @ValueSource(strings = {"{store}", "{Prefix}", "{prefix", "a\tb"})
  void anUnknownPlaceholderIsRefused(String template) {
    assertThatThrownBy(() -> ShardValue.parse(template)).hasMessageContaining("{prefix}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"_seq", "_Deleted", "\"store\"", "region, store", "{schema}"})
  void theShardColumnIsOnePlainName(String name) {
    Settings settings = new Settings(SinkSettings.ALL, Map.of("shard.column", name));

    assertThatThrownBy(() -> settings.get(SinkSettings.SHARD_COLUMN))
        .hasMessageContaining("shard.column is not valid");
  }
}
