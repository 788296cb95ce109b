package io.rowtide.sink;

import io.rowtide.core.Version;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.settings.SinkSettings;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.sink.SinkConnector;

/** Keeps tables in a database equal to those whose changes are in the topics. */
public final class JdbcSinkConnector extends SinkConnector {
  private Map<String, String> config = Map.of();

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
  public void stop() {}
}
