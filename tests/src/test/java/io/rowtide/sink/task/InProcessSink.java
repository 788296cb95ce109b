package io.rowtide.sink.task;

import io.rowtide.core.settings.Settings;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.sink.store.jdbc.JdbcStoreFactory;
import io.rowtide.sink.store.jdbc.dialect.Engine;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTaskContext;

/** A task's whole work without a worker, on an engine of the test's own. */
public final class InProcessSink {
  private InProcessSink() {}

  /** Starts a task, gives it the records, and stops it. Throws what would fail the task. */
  public static void run(Engine engine, Map<String, String> config, List<SinkRecord> records) {
    SinkTaskContext context =
        (SinkTaskContext)
            Proxy.newProxyInstance(
                InProcessSink.class.getClassLoader(),
                new Class<?>[] {SinkTaskContext.class},
                (self, method, values) -> method.getName().equals("assignment") ? Set.of() : null);
    Consumer<?, ?> noKafka =
        (Consumer<?, ?>)
            Proxy.newProxyInstance(
                InProcessSink.class.getClassLoader(),
                new Class<?>[] {Consumer.class},
                (self, method, values) -> {
                  throw new TimeoutException();
                });
    Settings settings = new Settings(SinkSettings.ALL, config);
    try (SinkLoop task =
        new SinkLoop(
            settings, new JdbcStoreFactory(engine, settings), context, new TaskConsumer(noKafka))) {
      task.put(records);
      task.put(List.of());
    }
  }
}
