package io.rowtide.sink;

import io.rowtide.core.jdbc.Login;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.sink.store.InspectableStoreFactory;
import io.rowtide.sink.store.jdbc.JdbcStoreFactory;
import io.rowtide.sink.store.jdbc.JdbcTargetValidator;
import java.util.List;

/** The sink whose target is a SQL database. */
final class JdbcSinkType implements SinkType {
  @Override
  public List<Setting<?>> settings() {
    return SinkSettings.ALL;
  }

  @Override
  public void checkSettings(Settings settings, Problems problems) {
    if (TargetEngines.find(Login.of(settings)).isEmpty()) {
      problems.add(
          Login.URL,
          "%s names an engine that the sink cannot write to. Begin it with %s"
              .formatted(Login.URL.key(), TargetEngines.schemes()));
    }
  }

  @Override
  public void checkTarget(Settings settings, Problems problems) {
    JdbcTargetValidator.check(TargetEngines.of(Login.of(settings)), settings, problems);
  }

  @Override
  public InspectableStoreFactory stores(Settings settings) {
    return new JdbcStoreFactory(TargetEngines.of(Login.of(settings)), settings);
  }
}
