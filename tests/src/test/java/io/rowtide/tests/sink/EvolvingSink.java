package io.rowtide.tests.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.SinkInspector;
import io.rowtide.sink.SqlStores;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.store.StoreFactory;
import io.rowtide.sink.task.InProcessSink;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Session;
import io.rowtide.tests.fixture.Target;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A sink under {@code evolve}, on a real target with no worker. Each run is a new task. */
final class EvolvingSink implements AutoCloseable {
  private static final AtomicInteger DATABASES = new AtomicInteger();

  /** An error, since the sink would take an exception for the table's fault and live on. */
  private static final class Death extends Error {
    private static final long serialVersionUID = 1;
  }

  final Map<String, String> config = new HashMap<>();
  final Database database;
  final Session target;
  private final MockProducer<byte[], byte[]> topic =
      new MockProducer<>(true, null, new ByteArraySerializer(), new ByteArraySerializer());
  final Script notes = new Script(topic, "t", new TableId("public", "notes"));

  EvolvingSink(Target engine) throws SQLException {
    database = new Database(engine.engine(), "evolve_" + DATABASES.incrementAndGet());
    config.putAll(database.connectionConfig());
    config.putAll(Map.of("name", "evolving", "drift.policy", "evolve", "block.action", "pause"));
    // One process can have a DuckDB file open in only one way.
    target =
        new Session(
            SinkInspector.database(Login.of(new Settings(SinkSettings.ALL, config))).connect());
  }

  void attempt() {
    run(SqlStores.of(config), topic.history());
  }

  void catchUp() {
    attempt();
    assertThat(faults()).isEmpty();
  }

  void catchUp(int partition) {
    run(
        SqlStores.of(config),
        topic.history().stream().filter(record -> record.partition() == partition).toList());
  }

  /** Kills the task between each statement that alters the mirror and the ledger's next commit. */
  void catchUpDyingAfterEachAlter() {
    StoreFactory stores = SqlStores.of(config);
    int deaths = 0;
    for (; deaths < 30; deaths++) {
      try {
        run(() -> dying(stores.connect()), topic.history());
        break;
      } catch (Death expected) {
        // The next task reads the topic from its start.
      }
    }
    assertThat(deaths).as("deaths").isStrictlyBetween(0, 30);
    catchUp();
  }

  /** Runs the sink, which must end with the table held. */
  Fault fault() {
    attempt();
    List<Fault> faults = faults();
    assertThat(faults).hasSize(1);
    return faults.get(0);
  }

  void run(Remedy remedy) {
    target.execute(remedy.steps().get(0).arguments().toArray(String[]::new));
  }

  List<String> rows(String query) {
    return target.rows(query).stream().map(row -> String.join(" ", row)).toList();
  }

  @Override
  public void close() {
    target.close();
    database.close();
  }

  private void run(StoreFactory stores, List<ProducerRecord<byte[], byte[]>> records) {
    try (InProcessSink task = new InProcessSink(stores, config)) {
      task.catchUp(records);
    }
  }

  private List<Fault> faults() {
    try (MirrorStore store = SqlStores.of(config).connect()) {
      return store.ledger(store.currentSchema().orElseThrow()).stream()
          .flatMap(entry -> entry.status().fault().stream())
          .toList();
    } catch (StoreException failure) {
      throw failure.unchecked();
    }
  }

  private static MirrorStore dying(MirrorStore store) {
    return (MirrorStore)
        Proxy.newProxyInstance(
            MirrorStore.class.getClassLoader(),
            new Class<?>[] {MirrorStore.class},
            (self, method, values) -> {
              if (method.getName().equals("equals")) {
                return self == values[0];
              }
              Object result;
              try {
                result = method.invoke(store, values);
              } catch (InvocationTargetException thrown) {
                throw thrown.getCause();
              }
              if (method.getName().equals("alter")) {
                throw new Death();
              }
              return method.getName().equals("forShard") ? dying((MirrorStore) result) : result;
            });
  }
}
