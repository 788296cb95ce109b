package io.rowtide.tests.benchmark.lake;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.TableId;
import io.rowtide.lake.IcebergSinkConnector;
import io.rowtide.sink.SinkInspector;
import io.rowtide.sink.ledger.LedgerSummary;
import io.rowtide.tests.benchmark.contender.ConnectReplication;
import io.rowtide.tests.benchmark.contender.Contender;
import io.rowtide.tests.benchmark.stack.Worker;
import io.rowtide.tests.benchmark.workload.Orders;
import io.rowtide.tests.benchmark.workload.Workload;
import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Lake;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.PyIceberg;
import io.rowtide.tests.fixture.Topics;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.kafka.clients.admin.NewTopic;

/** The table of orders on its way to a local Iceberg table, through Rowtide or through its peer. */
final class LakeRun implements AutoCloseable {
  static final TableId MIRROR = new TableId("mirror", "orders");

  private static final Duration LIMIT = Duration.ofMinutes(20);

  final Lake lake = new Lake(Lake.Storage.FOLDER);
  final Pipeline pipeline;
  final Orders orders;
  private final Worker worker;
  private final boolean isPeer;
  private final ConnectReplication replication;
  private final SinkInspector ledger;
  private final HadoopTables peerTables = new HadoopTables(new Configuration());
  private long changes;

  LakeRun(Worker worker, boolean isPeer) {
    this.worker = worker;
    this.isPeer = isPeer;
    pipeline = worker.pipeline();
    Map<String, String> ours = new HashMap<>(lake.sinkConfig());
    ours.put("connector.class", IcebergSinkConnector.class.getName());
    ledger = new SinkInspector(ours);
    orders = new Orders(worker.stack().source(), pipeline.source());
    if (isPeer) {
      Contender.configureDebeziumSource(pipeline, worker.stack().source(), Workload.ORDERS);
    }
    Connector sink = pipeline.sinkConnector().clear().set("topics", pipeline.topic("orders"));
    if (isPeer) {
      configurePeer(sink);
    } else {
      sink.set(ours);
    }
    replication = new ConnectReplication(pipeline);
    replication.prepare(orders);
  }

  Duration snapshot(int rows) {
    orders.fill(rows);
    settle();
    return time(rows, replication::start);
  }

  Duration backlog(int count) {
    replication.stop();
    orders.change(count);
    settle();
    return time(count, replication::resume);
  }

  /** Times one statement that updates so many rows, from its commit on. */
  Duration update(int rows, String condition) {
    pipeline
        .source()
        .execute("UPDATE orders SET amount = amount + 1, status = 'shipped' WHERE " + condition);
    return time(rows, () -> {});
  }

  /** PyIceberg reads the mirror, which must have the source's counts and sums. */
  void requireEqual() {
    Path file = lake.folder().resolve("read.parquet");
    PyIceberg.export(lake.readerConfig(), MIRROR, file);
    assertThat(Orders.tally(pipeline.target(), "'" + file + "'"))
        .isEqualTo(Orders.tally(pipeline.source(), "orders"));
  }

  @Override
  public void close() {
    orders.close();
    ledger.close();
    replication.close();
    lake.close();
    FileUtils.deleteQuietly(lake.folder().toFile());
  }

  /** A catalog that is only a folder, and a commit every second, are its fastest settings. */
  private void configurePeer(Connector sink) {
    String control = pipeline.prefix() + "-control";
    Topics.join(
        pipeline.topics().admin().createTopics(List.of(new NewTopic(control, 1, (short) 1))).all());
    sink.set("connector.class", "org.apache.iceberg.connect.IcebergSinkConnector")
        .set("transforms", "cdc")
        .set("transforms.cdc.type", "org.apache.iceberg.connect.transforms.DebeziumTransform")
        .set("iceberg.catalog.type", "hadoop")
        .set("iceberg.catalog.warehouse", lake.folder().toString())
        .set("iceberg.tables", MIRROR.toString())
        .set("iceberg.tables.auto-create-enabled", true)
        .set("iceberg.control.topic", control)
        .set("iceberg.control.commit.interval-ms", 1000)
        .set("iceberg.kafka.bootstrap.servers", worker.stack().broker().bootstrapServers());
  }

  private void settle() {
    worker.stack().source().settle(pipeline.source(), orders.tables());
  }

  private Duration time(int more, Runnable start) {
    changes += more;
    long began = System.nanoTime();
    start.run();
    for (int polls = 1; committed() < changes; polls++) {
      assertThat(Duration.ofNanos(System.nanoTime() - began)).isLessThan(LIMIT);
      if (polls % 100 == 0) {
        replication.requireNoFailure();
      }
      LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
    }
    return Duration.ofNanos(System.nanoTime() - began);
  }

  /** How many changes a reader can see. */
  private long committed() {
    if (!isPeer) {
      return ledger.ledger(List.of()).stream()
          .map(LedgerSummary::counts)
          .mapToLong(counts -> counts.inserted() + counts.updated() + counts.deleted())
          .sum();
    }
    Path table = lake.folder().resolve("mirror/orders");
    Snapshot last =
        Files.exists(table.resolve("metadata/version-hint.text"))
            ? peerTables.load(table.toString()).currentSnapshot()
            : null;
    return last == null ? 0 : Long.parseLong(last.summary().get("total-records"));
  }
}
