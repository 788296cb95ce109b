package io.rowtide.sink;

import io.rowtide.core.jdbc.Login;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.sink.store.StoreFactory;
import io.rowtide.sink.store.jdbc.ImpatientStores;
import io.rowtide.sink.store.jdbc.JdbcStoreFactory;
import java.time.Duration;
import java.util.Map;

/** Gives tests the store that the JDBC sink's task would use. */
public final class SqlStores {
  private SqlStores() {}

  public static JdbcStoreFactory of(Map<String, String> config) {
    Settings settings = new Settings(SinkSettings.ALL, config);
    return new JdbcStoreFactory(TargetEngines.find(Login.of(settings)).orElseThrow(), settings);
  }

  public static StoreFactory of(Map<String, String> config, Duration patience) {
    Settings settings = new Settings(SinkSettings.ALL, config);
    return ImpatientStores.of(
        TargetEngines.find(Login.of(settings)).orElseThrow(), settings, patience);
  }
}
