package io.rowtide.source;

import io.rowtide.core.chain.PartitionSnapshot;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.jdbc.mysql.MySqlDatabase;
import io.rowtide.core.jdbc.postgres.PostgresDatabase;
import io.rowtide.core.jdbc.sqlserver.SqlServerDatabase;
import io.rowtide.core.memory.MemoryBudget;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.client.SourceClient;
import io.rowtide.source.capture.client.SourceEngine;
import io.rowtide.source.capture.emit.RecordQueue;
import io.rowtide.source.capture.hold.CaptureFaults;
import io.rowtide.source.capture.hold.KnownProblems;
import io.rowtide.source.capture.hold.SessionLocks;
import io.rowtide.source.capture.loop.CaptureStarter;
import io.rowtide.source.capture.loop.CaptureThread;
import io.rowtide.source.capture.offset.StoredOffsets;
import io.rowtide.source.engine.generic.GenericSource;
import io.rowtide.source.engine.mysql.MySqlQueryDialect;
import io.rowtide.source.engine.mysql.MySqlSessionLocks;
import io.rowtide.source.engine.mysql.log.MySqlLogEngine;
import io.rowtide.source.engine.mysql.trigger.MySqlTriggers;
import io.rowtide.source.engine.postgres.PostgresQueryDialect;
import io.rowtide.source.engine.postgres.PostgresSessionLocks;
import io.rowtide.source.engine.postgres.log.PostgresLogEngine;
import io.rowtide.source.engine.postgres.trigger.PostgresTriggers;
import io.rowtide.source.engine.sqlserver.SqlServerQueryDialect;
import io.rowtide.source.engine.sqlserver.SqlServerSessionLocks;
import io.rowtide.source.engine.sqlserver.SqlServerSourceDialect;
import io.rowtide.source.engine.sqlserver.log.SqlServerLogEngine;
import io.rowtide.source.engine.sqlserver.trigger.SqlServerTriggers;
import io.rowtide.source.method.extract.ExtractEngine;
import io.rowtide.source.method.extract.ExtractSettings;
import io.rowtide.source.method.extract.ExtractorType;
import io.rowtide.source.method.log.LogCaptureStarter;
import io.rowtide.source.method.log.LogSource;
import io.rowtide.source.method.query.PolledSource;
import io.rowtide.source.method.query.QuerySettings;
import io.rowtide.source.method.query.QuerySource;
import io.rowtide.source.method.query.polling.QueryCaptureStarter;
import io.rowtide.source.method.trigger.TriggerSettings;
import io.rowtide.source.settings.SourceSettings;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A capture method and the engines that it has. A new engine is a package and a line here. */
record CaptureMethod<S extends SourceClient>(
    List<Setting<?>> shared, List<Setting<?>> own, Starter<S> starter, List<Entry<S>> engines) {
  interface Starter<S extends SourceClient> {
    CaptureStarter<? super S> start(Settings settings, StoredOffsets stored, RecordQueue queue);
  }

  /** What an engine has for every capture method. */
  record Family(List<String> schemes, @Nullable SessionLocks locks) {}

  record Entry<S extends SourceClient>(
      Family family, List<Setting<?>> settings, Function<Settings, SourceEngine<S>> create) {}

  private static final Family POSTGRES =
      new Family(List.of(PostgresDatabase.SCHEME), new PostgresSessionLocks());

  /** It takes any URL, and so comes last. */
  private static final Family GENERIC = new Family(List.of("jdbc:"), null);

  private static final Family MYSQL = new Family(MySqlDatabase.SCHEMES, new MySqlSessionLocks());
  private static final Family SQLSERVER =
      new Family(List.of(SqlServerDatabase.SCHEME), new SqlServerSessionLocks());

  static final CaptureMethod<LogSource> LOG =
      new CaptureMethod<>(
          SourceSettings.ALL,
          List.of(SourceSettings.CHUNK_ROWS, PartitionSnapshot.SETTING),
          LogCaptureStarter::new,
          List.of(
              new Entry<>(POSTGRES, PostgresLogEngine.SETTINGS, PostgresLogEngine::new),
              new Entry<>(MYSQL, MySqlLogEngine.SETTINGS, MySqlLogEngine::new),
              new Entry<>(
                  SQLSERVER,
                  List.of(),
                  settings -> new SqlServerLogEngine(SqlServerSourceDialect.of(settings)))));

  static final CaptureMethod<QuerySource> QUERY =
      new CaptureMethod<>(
          SourceSettings.ALL,
          QuerySettings.ALL,
          QueryCaptureStarter::new,
          List.of(
              new Entry<>(POSTGRES, List.of(), PostgresQueryDialect::engine),
              new Entry<>(MYSQL, List.of(), MySqlQueryDialect::engine),
              new Entry<>(
                  SQLSERVER,
                  List.of(),
                  settings -> SqlServerQueryDialect.engine(SqlServerSourceDialect.of(settings))),
              new Entry<>(GENERIC, List.of(), GenericSource::engine)));

  static final CaptureMethod<LogSource> TRIGGER =
      new CaptureMethod<>(
          SourceSettings.ALL,
          TriggerSettings.ALL,
          LogCaptureStarter::new,
          List.of(
              new Entry<>(POSTGRES, List.of(), PostgresTriggers::engine),
              new Entry<>(MYSQL, List.of(), MySqlTriggers::engine),
              new Entry<>(
                  SQLSERVER,
                  SqlServerTriggers.SETTINGS,
                  settings -> SqlServerTriggers.engine(SqlServerSourceDialect.of(settings)))));

  /** Query capture of a source with no SQL, whose own connection.url says which URLs it takes. */
  static CaptureMethod<PolledSource> extracting(ExtractorType type) {
    Entry<PolledSource> only =
        new Entry<>(
            new Family(List.of(""), null),
            List.of(),
            settings -> new ExtractEngine(settings, type));
    return new CaptureMethod<>(
        ExtractSettings.of(type), List.of(), QueryCaptureStarter::new, List.of(only));
  }

  List<Setting<?>> settings() {
    return Stream.of(
            shared.stream(),
            own.stream(),
            engines.stream().flatMap(engine -> engine.settings().stream()))
        .flatMap(settings -> settings)
        .toList();
  }

  /** The engine for a config, unless the config has problems, which are then reported. */
  Optional<SourceEngine<S>> engine(Settings settings, Problems problems) {
    problems.addAll(SourceSettings.check(settings));
    if (!problems.isEmpty()) {
      return Optional.empty();
    }
    Optional<Entry<S>> entry = entry(settings);
    if (entry.isEmpty()) {
      problems.add(
          Login.URL,
          "connection.url is for a database that can be read only by query. Use QuerySourceConnector, or the mode incremental, compare or full-refresh. Log and trigger capture take only these: %s"
              .formatted(
                  engines.stream().flatMap(engine -> engine.family().schemes().stream()).toList()));
    }
    return entry.map(found -> found.create().apply(settings));
  }

  private Optional<Entry<S>> entry(Settings settings) {
    String url = Login.urlOf(settings);
    return engines.stream()
        .filter(engine -> engine.family().schemes().stream().anyMatch(url::startsWith))
        .findFirst();
  }

  /** The config must have an engine. This makes another, since each serves one thread. */
  KnownProblems knownProblems(Settings settings) {
    Entry<S> entry = entry(settings).orElseThrow();
    return new KnownProblems(settings, entry.create().apply(settings), entry.family().locks());
  }

  /** The same, but it throws the problems. */
  SourceEngine<S> requireEngine(Settings settings) {
    Problems problems = new Problems();
    Optional<SourceEngine<S>> engine = engine(settings, problems);
    problems.throwIfAny();
    return engine.orElseThrow();
  }

  CaptureThread<S> start(Settings settings, StoredOffsets stored) {
    SourceEngine<S> engine = requireEngine(settings);
    long wanted = settings.get(SourceSettings.BUFFER_BYTES);
    RecordQueue queue = new RecordQueue(settings, MemoryBudget.WORKER.allocate(wanted));
    try {
      CaptureStarter<? super S> capture = starter.start(settings, stored, queue);
      CaptureFaults faults =
          new CaptureFaults(settings, stored, capture.holds(), knownProblems(settings));
      return new CaptureThread<>(settings, engine, capture, queue, faults);
    } catch (RuntimeException failure) {
      queue.close();
      throw failure;
    }
  }
}
