package io.rowtide.console.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.cluster.config.ConnectorConfig;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class TimeLimitedLedgerAccessTest {
  @Test
  void silentTargetIsAskedOnceAndHoldsUpNoOther() {
    ConnectorConfig silent = new ConnectorConfig("silent", Map.of());
    CompletableFuture<Void> answer = new CompletableFuture<>();
    AtomicInteger asked = new AtomicInteger();
    try (TimeLimitedLedgerAccess ledgers =
        new TimeLimitedLedgerAccess(
            (sink, tables) -> {
              if (sink.equals(silent)) {
                asked.incrementAndGet();
                answer.join();
              }
              return List.of();
            })) {
      for (int round = 0; round < 3; round++) {
        assertThatThrownBy(() -> ledgers.read(silent, List.of()))
            .hasMessageContaining("does not answer");
        assertThat(ledgers.read(new ConnectorConfig("well", Map.of()), List.of())).isEmpty();
      }
      assertThat(asked).hasValue(1);
    } finally {
      answer.complete(null);
    }
  }
}
