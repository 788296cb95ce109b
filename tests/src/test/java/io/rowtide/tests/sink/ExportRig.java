package io.rowtide.tests.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.lake.FileSinkConnector;
import io.rowtide.lake.export.ExportSettings;
import io.rowtide.lake.export.FileSinkType;
import io.rowtide.lake.export.WatchedExports;
import io.rowtide.sink.SinkInspector;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.task.InProcessSink;
import io.rowtide.tests.fixture.ExportFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Scripted tables, and tasks of the file sink that run with no worker and no broker. */
final class ExportRig implements AutoCloseable {
  static final TableId NOTES = new TableId("public", "notes");

  final ExportFolder folder;
  final Map<String, String> config = new HashMap<>();
  private final MockProducer<byte[], byte[]> topic =
      new MockProducer<>(true, null, new ByteArraySerializer(), new ByteArraySerializer());
  final Script notes = script("t", NOTES);
  private final List<InProcessSink> tasks = new ArrayList<>();

  ExportRig(Path local, boolean onS3) {
    folder = new ExportFolder(local, onS3);
    config.putAll(folder.config());
    config.put("connector.class", FileSinkConnector.class.getName());
    config.put("commit.interval.ms", "0");
  }

  ExportRig with(String key, String value) {
    config.put(key, value);
    return this;
  }

  Script script(String name, TableId table) {
    return new Script(topic, name, table).columns("id integer", "note text", "body text");
  }

  InProcessSink start() {
    return start(step -> {});
  }

  InProcessSink start(WatchedExports.Watcher watcher) {
    Map<String, String> named = new HashMap<>(config);
    named.put("name", "task" + tasks.size());
    InProcessSink task =
        new InProcessSink(WatchedExports.stores(settings(), watcher), ExportSettings.ALL, named);
    tasks.add(task);
    return task;
  }

  void catchUp(InProcessSink task) {
    task.catchUp(topic.history());
  }

  /** A new task reads the topics from their start. */
  void run() {
    catchUp(start());
  }

  /** The table notes, as a reader rebuilds it. */
  List<String> rows() {
    return folder.rebuilt("", "id", "note", "body");
  }

  List<LedgerEntry> entries() {
    try (MirrorStore store = connect()) {
      return store.ledger(null);
    } catch (StoreException failure) {
      throw failure.unchecked();
    }
  }

  String state() {
    assertThat(entries()).hasSize(1);
    return entries().get(0).status().state();
  }

  MirrorStore connect() throws StoreException {
    return new FileSinkType().stores(settings()).connect();
  }

  SinkInspector inspector() {
    return new SinkInspector(config);
  }

  private Settings settings() {
    return new Settings(ExportSettings.ALL, config);
  }

  @Override
  public void close() {
    tasks.forEach(InProcessSink::close);
  }
}
