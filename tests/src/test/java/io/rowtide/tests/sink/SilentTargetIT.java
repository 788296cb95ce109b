package io.rowtide.tests.sink;

import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.SqlStores;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.store.StoreFactory;
import io.rowtide.sink.task.InProcessSink;
import io.rowtide.sink.task.SinkFaults;
import io.rowtide.tests.crash.Proxy;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Matrix;
import io.rowtide.tests.fixture.Session;
import io.rowtide.tests.fixture.Target;
import io.rowtide.tests.fixture.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** A connection that goes silent is cut off, and one whose statement is only long is not. */
@ParameterizedClass
@MethodSource("targets")
@Timeout(value = 90, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SilentTargetIT {
  private static final Duration PATIENCE = Duration.ofMillis(1500);
  private static final AtomicInteger DATABASES = new AtomicInteger();

  private final Target target;
  @AutoClose private final Database database;
  @AutoClose private final Proxy proxy;
  private final Map<String, String> config;
  private final MockProducer<byte[], byte[]> topic =
      new MockProducer<>(true, null, new ByteArraySerializer(), new ByteArraySerializer());
  private final Script notes = new Script(topic, "t", new TableId("public", "notes"));

  SilentTargetIT(Target target) {
    this.target = target;
    database = new Database(target.engine(), "silent_" + DATABASES.incrementAndGet());
    proxy = new Proxy(target.engine().server().port());
    config = proxy.connectionConfig(database);
  }

  static List<Target> targets() {
    return Matrix.of(
        List.of(Target.POSTGRES, Target.MYSQL, Target.MARIADB), each -> each != Target.MYSQL);
  }

  @Test
  void aLongStatementRunsToItsEnd() {
    config.put("sql.after.merge", target == Target.POSTGRES ? "SELECT pg_sleep(4)" : "DO SLEEP(4)");
    notes.snapshot(row(1, "a"));
    StoreFactory stores = SqlStores.of(config, PATIENCE);
    AtomicInteger connections = new AtomicInteger();
    StoreFactory counted =
        () -> {
          connections.incrementAndGet();
          return stores.connect();
        };

    try (InProcessSink task = new InProcessSink(counted, config)) {
      task.catchUp(topic.history());
    }

    assertThat(database.column("SELECT note FROM notes")).containsExactly("a");
    assertThat(connections).hasValue(1);
  }

  @Test
  @Tag("long")
  void aStatementThatOutlastsTheRetryTimeoutShowsAsAnOutageAndRunsOn() {
    config.put("name", "overdue_" + target);
    config.put("retry.timeout.ms", "2000");
    config.put("block.action", "pause");
    config.put("sql.after.merge", target == Target.POSTGRES ? "SELECT pg_sleep(4)" : "DO SLEEP(4)");
    notes.snapshot(row(1, "a"));
    StoreFactory stores = SqlStores.of(config, PATIENCE);
    try (InProcessSink task = new InProcessSink(stores, config);
        SinkFaults faults = new SinkFaults(new Settings(SinkSettings.ALL, config), stores)) {
      CompletableFuture<Void> writing =
          CompletableFuture.runAsync(() -> task.catchUp(topic.history()));
      Wait.until(
          "the statement to show",
          () -> faults.find().stream().anyMatch(fault -> fault.kind() == FaultKind.OUTAGE));
      writing.join();
      assertThat(faults.find()).isEmpty();
    }
    assertThat(database.column("SELECT note FROM notes")).containsExactly("a");
  }

  @Test
  void aTransactionThatWentSilentIsEndedAndItsRowsAreWrittenAgain() {
    database.execute("CREATE TABLE gate (n int)", "INSERT INTO gate VALUES (0)");
    config.put("sql.after.merge", "UPDATE gate SET n = n + 1");
    notes.snapshot(row(1, "a"));
    try (InProcessSink task = new InProcessSink(SqlStores.of(config, PATIENCE), config);
        Session rival = database.open()) {
      task.catchUp(topic.history());
      rival.execute("BEGIN", "UPDATE gate SET n = 0");
      notes.update(1, "b");
      CompletableFuture<Void> writing =
          CompletableFuture.runAsync(() -> task.catchUp(topic.history()));
      Wait.until("the sink to have written its row", () -> database.number(waiters()) == 1);

      proxy.silenceAll();
      rival.execute("COMMIT");
      writing.join();

      // Sooner than the server's own timeouts would free the old session's locks.
      Wait.atMost(Duration.ofSeconds(45))
          .untilAsserted(
              () -> {
                task.catchUp(topic.history());
                assertThat(database.column("SELECT note FROM notes")).containsExactly("b");
              });
      assertThat(database.number("SELECT n FROM gate")).isOne();
    }
  }

  @Test
  @Tag("long")
  void aServerThatCannotBeReachedIsAnOutageWithinAboutAMinute() throws StoreException {
    try (MirrorStore store = SqlStores.of(config).connect()) {
      proxy.stall();
      assertThatThrownBy(() -> store.exists(new TableId(database.schema(), "notes")))
          .isInstanceOfSatisfying(
              StoreException.class, outage -> assertThat(outage.isTransient()).isTrue())
          .hasMessageMatching(".*silent for [56]\\d seconds.*cannot reach the server.*");
    } finally {
      proxy.mend();
    }
  }

  private String waiters() {
    return target == Target.POSTGRES
        ? "SELECT count(*) FROM pg_stat_activity WHERE query LIKE 'UPDATE gate%' AND wait_event_type = 'Lock'"
        : "SELECT count(*) FROM information_schema.PROCESSLIST WHERE INFO LIKE 'UPDATE gate%'";
  }
}
