package io.rowtide.sink.task;

import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.sink.store.StoreFactory;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.header.Headers;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTaskContext;

/**
 * A task's whole work without a worker or a broker. Unless its config says to hold a table that
 * cannot go on, that is thrown.
 */
public final class InProcessSink implements AutoCloseable {
  private final JsonConverter converter = new JsonConverter();
  private final SinkLoop loop;

  /** The offset of the next record that it is to be given. */
  private int next;

  public InProcessSink(StoreFactory stores, Map<String, String> config) {
    this(stores, SinkSettings.ALL, config);
  }

  /** Takes the settings that its connector declares. */
  public InProcessSink(StoreFactory stores, List<Setting<?>> declared, Map<String, String> config) {
    converter.configure(Map.of(), false);
    SinkTaskContext context =
        fake(
            SinkTaskContext.class,
            (self, method, values) -> method.getName().equals("assignment") ? Set.of() : null);
    Consumer<?, ?> noKafka =
        fake(
            Consumer.class,
            (self, method, values) -> {
              throw new TimeoutException();
            });
    Map<String, String> failing = new HashMap<>(config);
    failing.putIfAbsent("block.action", "fail");
    Settings settings = new Settings(declared, failing);
    loop = new SinkLoop(settings, stores, context, new TaskConsumer(noKafka));
  }

  /** Has the task write the records of a log that it has not had yet. */
  public void catchUp(List<ProducerRecord<byte[], byte[]>> log) {
    give(log);
    loop.put(List.of());
  }

  /** The same in a single poll, after which a failed write has had no second try. */
  public void give(List<ProducerRecord<byte[], byte[]>> log) {
    List<SinkRecord> records = new ArrayList<>();
    for (; next < log.size(); next++) {
      String topic = log.get(next).topic();
      SchemaAndValue key = converter.toConnectData(topic, log.get(next).key());
      SchemaAndValue value = converter.toConnectData(topic, log.get(next).value());
      records.add(
          new SinkRecord(
              topic,
              log.get(next).partition(),
              key.schema(),
              key.value(),
              value.schema(),
              value.value(),
              next));
      Headers headers = records.get(records.size() - 1).headers();
      log.get(next).headers().forEach(header -> headers.addBytes(header.key(), header.value()));
    }
    loop.put(records);
  }

  @Override
  public void close() {
    loop.close();
  }

  private static <T> T fake(Class<T> type, InvocationHandler answers) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, answers));
  }
}
