package io.rowtide.source;

import io.rowtide.core.Version;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.client.SourceEngine;
import io.rowtide.source.capture.hold.KnownProblems;
import io.rowtide.source.capture.hold.StoredFaultWatch;
import io.rowtide.source.capture.offset.FaultOffset;
import io.rowtide.source.capture.offset.OffsetCipher;
import io.rowtide.source.capture.offset.OffsetFormat;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.ExactlyOnceSupport;
import org.apache.kafka.connect.source.SourceConnector;
import org.jspecify.annotations.Nullable;

/** What the source connectors share. Each has one task, since its tables have one offset. */
public abstract class CaptureConnector extends SourceConnector {
  private final CaptureMethod<?> method;
  private final Class<? extends Task> taskClass;
  private Map<String, String> config = Map.of();
  private volatile @Nullable StoredFaultWatch watch;

  CaptureConnector(CaptureMethod<?> method, Class<? extends Task> taskClass) {
    this.method = method;
    this.taskClass = taskClass;
  }

  @Override
  public String version() {
    return Version.CURRENT;
  }

  @Override
  public ConfigDef config() {
    return Settings.definition(method.settings());
  }

  @Override
  public Config validate(Map<String, String> candidate) {
    Settings settings = new Settings(method.settings(), candidate);
    Problems problems = new Problems();
    return method
        .engine(settings, problems)
        .map(engine -> validate(method.knownProblems(settings), engine))
        .orElse(problems)
        .toConfig(config());
  }

  private static Problems validate(KnownProblems candidate, SourceEngine<?> engine) {
    Problems problems = new Problems();
    try {
      return candidate.validate();
    } catch (SQLException failure) {
      problems.add(
          Login.keyAtFault(failure),
          "Cannot use the database: %s Check connection.url, connection.user and connection.password."
              .formatted(engine.database().describe(failure)));
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      problems.add(Login.URL, "The check of the database was interrupted. Post the config again.");
    }
    return problems;
  }

  /** What a connector of this valid config would run in its database; empty if nothing. */
  public String installScript(Map<String, String> candidate) {
    SourceEngine<?> engine = method.requireEngine(new Settings(method.settings(), candidate));
    try {
      return engine.installScript();
    } catch (SQLException failure) {
      throw new ConnectException("Cannot read the source: " + engine.database().describe(failure));
    }
  }

  /** Removes what a connector of this config has made in its database, and names it. */
  public List<String> uninstall(Map<String, String> stopped, Optional<Map<String, Object>> offset)
      throws InterruptedException {
    SourceEngine<?> engine = method.requireEngine(new Settings(method.settings(), stopped));
    try {
      return engine.uninstall(
          offset.map(fields -> OffsetFormat.read(fields, OffsetCipher.NONE).offset()));
    } catch (SQLException failure) {
      throw new ConnectException(
          "Cannot clean up the source: %s Put that right, and try again."
              .formatted(engine.database().describe(failure)));
    }
  }

  @Override
  public void start(Map<String, String> started) {
    config = started;
    watch = new StoredFaultWatch(new Settings(method.settings(), started), context());
  }

  @Override
  public Class<? extends Task> taskClass() {
    return taskClass;
  }

  @Override
  public List<Map<String, String>> taskConfigs(int maxTasks) {
    return List.of(config);
  }

  @Override
  public ExactlyOnceSupport exactlyOnceSupport(Map<String, String> candidate) {
    return ExactlyOnceSupport.SUPPORTED;
  }

  @Override
  public boolean alterOffsets(
      Map<String, String> current, Map<Map<String, ?>, Map<String, ?>> offsets) {
    offsets.forEach(
        (partition, fields) -> {
          if (fields != null && !FaultOffset.isPartition(partition)) {
            OffsetFormat.read(fields, OffsetCipher.NONE);
          }
        });
    return true;
  }

  @Override
  public void stop() {
    Optional.ofNullable(watch).ifPresent(StoredFaultWatch::close);
  }
}
