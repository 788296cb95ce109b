package io.rowtide.tests.sink;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.lake.IcebergSinkConnector;
import io.rowtide.lake.iceberg.IcebergSinkType;
import io.rowtide.lake.iceberg.settings.IcebergSettings;
import io.rowtide.sink.SinkInspector;
import io.rowtide.sink.ledger.LedgerSummary;
import io.rowtide.sink.store.StoreFactory;
import io.rowtide.sink.task.InProcessSink;
import io.rowtide.tests.fixture.Lake;
import io.rowtide.tests.fixture.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterEach;

/** The Iceberg sink's tasks on a scripted topic, with no worker and no broker. */
abstract class IcebergRig {
  static final TableId SOURCE = new TableId("public", "notes");
  static final TableId MIRROR = new TableId("mirror", "notes");

  final Lake lake;
  final Map<String, String> config = new HashMap<>();
  final MockProducer<byte[], byte[]> topic =
      new MockProducer<>(true, null, new ByteArraySerializer(), new ByteArraySerializer());
  final Script notes = new Script(topic, "t", SOURCE).columns("id integer", "note text");
  private final List<InProcessSink> tasks = new ArrayList<>();

  IcebergRig(Lake.Storage storage) {
    lake = new Lake(storage);
    config.putAll(lake.sinkConfig());
    config.put("connector.class", IcebergSinkConnector.class.getName());
    config.put("commit.interval.ms", "0");
  }

  @AfterEach
  void stopTasks() {
    tasks.forEach(InProcessSink::close);
    lake.close();
  }

  StoreFactory stores() {
    return new IcebergSinkType().stores(new Settings(IcebergSettings.ALL, config));
  }

  InProcessSink start() {
    tasks.add(new InProcessSink(stores(), config));
    return tasks.get(tasks.size() - 1);
  }

  InProcessSink catchUp(InProcessSink task) {
    task.catchUp(topic.history());
    return task;
  }

  /** Polls until the task has got over an outage, or its turn to commit has come. */
  void catchUpUntil(InProcessSink task, Supplier<Boolean> done) {
    Wait.atMost(Duration.ofMinutes(1))
        .pollInSameThread()
        .until(() -> catchUp(task) != null && done.get());
  }

  List<String> rows(String columns) {
    return lake.rows(MIRROR, columns);
  }

  LedgerSummary entry() {
    try (SinkInspector inspector = new SinkInspector(config)) {
      return inspector.ledger(List.of()).get(0);
    }
  }

  /** A figure of the table's current snapshot. */
  int total(String what) {
    return Integer.parseInt(lake.table(MIRROR).currentSnapshot().summary().get("total-" + what));
  }

  /** Each key's problems, as Connect's validation gives them. */
  Map<String, String> validate() {
    Map<String, String> problems = new HashMap<>();
    new IcebergSinkConnector()
        .validate(config).configValues().stream()
            .filter(value -> !value.errorMessages().isEmpty())
            .forEach(value -> problems.put(value.name(), String.join(" ", value.errorMessages())));
    return problems;
  }
}
