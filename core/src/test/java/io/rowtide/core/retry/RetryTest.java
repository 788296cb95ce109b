package io.rowtide.core.retry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.jdbc.postgres.PostgresDatabase;
import java.sql.SQLException;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RetryTest {
  private static final Database DATABASE =
      new PostgresDatabase(
          new Login("jdbc:postgresql://h/d?password=in%20url", "u", "given"), "test");
  private final SQLException outage = new SQLException("refused", "08001");

  @Test
  void delayGrowsToALimitAndStartsOverAfterASuccess() {
    Retry retry = new Retry(Duration.ofHours(1));
    assertThat(Stream.generate(() -> after(retry, outage).toMillis()).limit(8))
        .containsExactly(100L, 200L, 400L, 800L, 1600L, 3200L, 5000L, 5000L);
    retry.succeeded();
    assertThat(after(retry, outage)).hasMillis(100);
  }

  @Test
  void aLongOutageIsShownAndStillRetried() {
    Retry retry = new Retry(Duration.ZERO);
    assertThat(retry.overdue()).isEmpty();
    after(retry, outage);
    after(retry, outage);
    assertThat(retry.overdue().orElseThrow().message()).contains("Cannot ", "goes on trying");
    retry.succeeded();
    assertThat(retry.overdue()).isEmpty();
  }

  @Test
  void unknownFailureStopsAtOnceWithNoPassword() {
    SQLException failure = new SQLException("bad: given, in url, in%20url");
    assertThatThrownBy(() -> after(new Retry(Duration.ofHours(1)), failure))
        .hasMessageContaining("bad: [hidden], [hidden], [hidden].")
        .hasNoCause();
  }

  private static Duration after(Retry retry, SQLException failure) {
    return retry.after("read", DATABASE.describe(failure), DATABASE.isTransient(failure));
  }
}
