package io.rowtide.sink;

import io.rowtide.core.Version;
import io.rowtide.core.fault.FaultReporter;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.sink.store.jdbc.JdbcStoreFactory;
import io.rowtide.sink.store.jdbc.dialect.TargetEngine;
import io.rowtide.sink.task.SinkFaults;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.sink.SinkConnector;
import org.jspecify.annotations.Nullable;

/** Keeps tables in a database equal to those whose changes are in the topics. */
public final class JdbcSinkConnector extends SinkConnector {
  private Map<String, String> config = Map.of();
  private @Nullable SinkFaults faults;
  private @Nullable FaultReporter reporter;

  @Override
  public String version() {
    return Version.CURRENT;
  }

  @Override
  public ConfigDef config() {
    return Settings.definition(SinkSettings.ALL);
  }

  @Override
  public Config validate(Map<String, String> proposed) {
    return SinkValidator.ofSettingsAndTarget(new Settings(SinkSettings.ALL, proposed))
        .toConfig(config());
  }

  @Override
  public void start(Map<String, String> config) {
    this.config = new HashMap<>(config);
    Settings settings = new Settings(SinkSettings.ALL, config);
    // The tasks fail for settings that are wrong.
    if (SinkValidator.ofSettings(settings).isEmpty()) {
      TargetEngine engine = TargetEngines.find(Login.of(settings)).orElseThrow();
      faults = new SinkFaults(settings, new JdbcStoreFactory(engine, settings));
      reporter =
          new FaultReporter(
              settings.connectSetting("name"), context, SinkFaults.INTERVAL, faults::find);
    }
  }

  @Override
  public Class<? extends Task> taskClass() {
    return JdbcSinkTask.class;
  }

  @Override
  public List<Map<String, String>> taskConfigs(int maxTasks) {
    return Collections.nCopies(maxTasks, config);
  }

  @Override
  public void stop() {
    if (reporter != null && faults != null) {
      reporter.close();
      faults.close();
    }
  }
}
