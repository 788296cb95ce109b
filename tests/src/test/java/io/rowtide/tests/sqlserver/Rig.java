package io.rowtide.tests.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.envelope.EnvelopeReader;
import io.rowtide.core.memory.MemoryBudget;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.admit.Admission;
import io.rowtide.sink.apply.admit.AdmissionResult;
import io.rowtide.sink.ledger.StreamProgress;
import io.rowtide.source.capture.client.SourceClient;
import io.rowtide.source.capture.client.SourceEngine;
import io.rowtide.source.capture.emit.EventRecord;
import io.rowtide.source.capture.emit.RecordQueue;
import io.rowtide.source.capture.loop.CaptureLoop;
import io.rowtide.source.capture.loop.CaptureStarter;
import io.rowtide.source.capture.offset.FaultOffset;
import io.rowtide.source.capture.offset.StoredOffsets;
import io.rowtide.source.engine.sqlserver.SqlServerQueryDialect;
import io.rowtide.source.engine.sqlserver.SqlServerSourceDialect;
import io.rowtide.source.engine.sqlserver.log.SqlServerLogEngine;
import io.rowtide.source.engine.sqlserver.trigger.SqlServerTriggers;
import io.rowtide.source.method.log.LogCaptureStarter;
import io.rowtide.source.method.log.LogSource;
import io.rowtide.source.method.query.QuerySettings;
import io.rowtide.source.method.query.QuerySource;
import io.rowtide.source.method.query.polling.QueryCaptureStarter;
import io.rowtide.source.method.trigger.TriggerSettings;
import io.rowtide.source.settings.SourceSettings;
import io.rowtide.tests.sqlserver.standin.StandIn;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.OffsetStorageReader;

/**
 * A source task on a stand-in, stepped by the test's thread, and a mirror that admits its events as
 * the sink does.
 */
final class Rig<S extends SourceClient> implements OffsetStorageReader, AutoCloseable {
  private interface Starter<S extends SourceClient> {
    CaptureStarter<? super S> start(Settings settings, StoredOffsets stored, RecordQueue outbox);
  }

  private record Stored(Row row, long seq) {}

  private final StandIn server;
  private final List<Setting<?>> known;
  private final Function<SqlServerSourceDialect, SourceEngine<S>> engine;
  private final Starter<S> starter;
  private final Map<String, String> config =
      new HashMap<>(
          Map.of(
              "connection.url",
              "jdbc:sqlserver://localhost",
              "topic.prefix",
              "p",
              "tables",
              "*.*",
              "heartbeat.interval.ms",
              "20",
              "name",
              "c"));
  private final EnvelopeReader reader = new EnvelopeReader();
  private final List<Change> topic = new ArrayList<>();
  private final Map<String, StreamProgress> ledger = new HashMap<>();
  private final Map<String, Map<Object, Stored>> mirrors = new HashMap<>();
  private Map<String, ?> acknowledged;
  private Map<String, Object> stored;
  private StoredOffsets offsets;
  private RecordQueue outbox;
  private S source;
  private CaptureStarter<? super S> capture;
  private CaptureLoop<?> run;

  private Rig(
      StandIn server,
      List<Setting<?>> own,
      Function<SqlServerSourceDialect, SourceEngine<S>> engine,
      Starter<S> starter) {
    this.server = server;
    this.known = Stream.concat(SourceSettings.ALL.stream(), own.stream()).toList();
    this.engine = engine;
    this.starter = starter;
  }

  static Rig<LogSource> log(StandIn server) {
    return new Rig<>(
        server,
        List.of(SourceSettings.CHUNK_ROWS),
        SqlServerLogEngine::new,
        LogCaptureStarter::new);
  }

  static Rig<LogSource> trigger(StandIn server) {
    List<Setting<?>> own =
        Stream.concat(TriggerSettings.ALL.stream(), SqlServerTriggers.SETTINGS.stream()).toList();
    return new Rig<LogSource>(server, own, SqlServerTriggers::engine, LogCaptureStarter::new)
        .set("poll.interval.ms", 5);
  }

  static Rig<QuerySource> query(StandIn server, Path folder) {
    return new Rig<QuerySource>(
            server, QuerySettings.ALL, SqlServerQueryDialect::engine, QueryCaptureStarter::new)
        .set("index.dir", folder)
        .set("poll.interval.ms", 5);
  }

  Rig<S> set(String key, Object value) {
    config.put(key, value.toString());
    return this;
  }

  private Settings settings() {
    Settings settings = new Settings(known, config);
    SourceSettings.check(settings).throwIfAny();
    return settings;
  }

  /** One problem a line. */
  String validate() throws Exception {
    Problems problems = new Problems();
    engine.apply(server.server(settings())).validate(problems);
    return problems.toString();
  }

  Rig<S> start() throws Exception {
    return startOn(server);
  }

  Rig<S> startOn(StandIn database) throws Exception {
    crash();
    Settings settings = settings();
    outbox = new RecordQueue(settings, new MemoryBudget(Long.MAX_VALUE).allocate(Long.MAX_VALUE));
    offsets = new StoredOffsets(this, settings);
    capture = starter.start(settings, offsets, outbox);
    source = engine.apply(database.server(settings)).connect();
    run = capture.start(source);
    return this;
  }

  /** Ends the task with no further offset stored. */
  void crash() {
    if (source != null) {
      capture.finish(false);
      source.close();
      offsets.close();
      source = null;
    }
  }

  /** Stops once the stored offset covers all that was sent, snapshots' ends included. */
  void stop() throws Exception {
    for (int heartbeats = 0; heartbeats < 2; heartbeats++) {
      acknowledged = null;
      until(() -> acknowledged != null);
    }
    storeOffset();
    crash();
  }

  void storeOffset() {
    if (acknowledged != null) {
      stored = new HashMap<>(acknowledged);
      offsets.read();
    }
  }

  void step() throws Exception {
    if (!run.step()) {
      LockSupport.parkNanos(1_000_000);
    }
    for (List<SourceRecord> batch = outbox.take(Duration.ZERO);
        !batch.isEmpty();
        batch = outbox.take(Duration.ZERO)) {
      for (SourceRecord record : batch) {
        if (record.value() != null && record.topic().startsWith("p.")) {
          apply(reader.read(record.key() == null ? null : record.keySchema(), record.value()));
        }
        ((EventRecord) record).acknowledge();
        acknowledged = record.sourceOffset();
      }
    }
  }

  void until(BooleanSupplier condition) throws Exception {
    long deadline = System.nanoTime() + Duration.ofSeconds(30).toNanos();
    while (!condition.getAsBoolean()) {
      assertThat(System.nanoTime() - deadline)
          .as("waiting, with %s", mirrors.keySet())
          .isNegative();
      step();
    }
  }

  /** For a table whose cells are the same objects in H2 as in an event: integers and text. */
  void awaitMirrored(String... tables) throws Exception {
    for (String table : tables) {
      Set<List<Object>> rows = Set.copyOf(server.rows("SELECT * FROM dbo.[%s]".formatted(table)));
      until(() -> mirrors.containsKey(table) && Set.copyOf(mirror(table)).equals(rows));
    }
  }

  /** The message of the first table that is shown as held. */
  String awaitHeld() throws Exception {
    until(() -> !capture.holds().shown().isEmpty());
    return capture.holds().shown().get(0).message();
  }

  /** Mirrors a table that has been held, whose hold must first be in a stored offset. */
  void awaitResumed(String table) throws Exception {
    Set<List<Object>> rows = Set.copyOf(server.rows("SELECT * FROM dbo.[%s]".formatted(table)));
    until(
        () -> {
          storeOffset();
          return capture.holds().shown().isEmpty() && Set.copyOf(mirror(table)).equals(rows);
        });
  }

  /** The message with which the task stops. */
  String awaitFailure() {
    return org.assertj.core.api.Assertions.catchThrowableOfType(
            ConnectException.class, () -> until(() -> false))
        .getMessage();
  }

  List<List<Object>> mirror(String table) {
    return mirrors.getOrDefault(table, Map.of()).values().stream()
        .map(row -> cells(row.row()))
        .toList();
  }

  /** Duplicates too. */
  List<Change> events() {
    return topic;
  }

  List<Change> events(Op op) {
    return topic.stream().filter(change -> change.op() == op).toList();
  }

  /** Bytes are in hexadecimal. */
  static List<Object> cells(Row row) {
    return IntStream.range(0, row.size())
        .mapToObj(row::cell)
        .map(cell -> cell instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : cell)
        .toList();
  }

  private void apply(Change change) {
    topic.add(change);
    String table = change.shape().table().name();
    AdmissionResult verdict =
        Admission.admit(
            ledger.getOrDefault(table, StreamProgress.NONE), change, topic.size(), false);
    assertThat(verdict).isNotInstanceOf(AdmissionResult.AfterGap.class);
    if (verdict instanceof AdmissionResult.Apply apply) {
      ledger.put(table, apply.next());
      Map<Object, Stored> mirror = mirrors.computeIfAbsent(table, name -> new LinkedHashMap<>());
      if (change.op() == Op.TRUNCATE) {
        mirror.clear();
      } else if (change.op() == Op.DELETE) {
        mirror.remove(change.row().key(change.shape()));
      } else {
        mirror.merge(
            change.row().key(change.shape()),
            new Stored(change.row(), apply.next().seq()),
            (old, row) -> new Stored(row.row().over(old.row()), row.seq()));
      }
      mirror.values().removeIf(row -> row.seq() < apply.sweepBelow());
    }
  }

  @Override
  public <T> Map<String, Object> offset(Map<String, T> partition) {
    return stored;
  }

  @Override
  public <T> Map<Map<String, T>, Map<String, Object>> offsets(
      Collection<Map<String, T>> partitions) {
    Map<Map<String, T>, Map<String, Object>> found = new HashMap<>();
    partitions.stream()
        .filter(partition -> !FaultOffset.isPartition(partition))
        .forEach(partition -> found.put(partition, offset(partition)));
    return found;
  }

  @Override
  public void close() {
    crash();
  }
}
