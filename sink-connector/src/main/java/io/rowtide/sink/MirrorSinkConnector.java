package io.rowtide.sink;

import io.rowtide.core.Version;
import io.rowtide.core.fault.FaultReporter;
import io.rowtide.core.settings.Settings;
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

/** What every sink connector does, whatever its target. */
public abstract class MirrorSinkConnector extends SinkConnector {
  private final SinkType type;
  private final Class<? extends MirrorSinkTask> taskClass;
  private Map<String, String> config = Map.of();
  private @Nullable SinkFaults faults;
  private @Nullable FaultReporter reporter;

  protected MirrorSinkConnector(SinkType type, Class<? extends MirrorSinkTask> taskClass) {
    this.type = type;
    this.taskClass = taskClass;
  }

  SinkType type() {
    return type;
  }

  @Override
  public String version() {
    return Version.CURRENT;
  }

  @Override
  public ConfigDef config() {
    return Settings.definition(type.settings());
  }

  @Override
  public Config validate(Map<String, String> proposed) {
    return SinkValidator.ofSettingsAndTarget(type, new Settings(type.settings(), proposed))
        .toConfig(config());
  }

  @Override
  public void start(Map<String, String> config) {
    this.config = new HashMap<>(config);
    Settings settings = new Settings(type.settings(), config);
    // The tasks fail for settings that are wrong.
    if (SinkValidator.ofSettings(type, settings).isEmpty()) {

      faults = new SinkFaults(settings, type.stores(settings));
      reporter =
          new FaultReporter(
              settings.connectSetting("name"), context, SinkFaults.INTERVAL, faults::find);
    }
  }

  @Override
  public Class<? extends Task> taskClass() {
    return taskClass;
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
