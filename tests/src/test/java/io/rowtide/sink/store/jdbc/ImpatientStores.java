package io.rowtide.sink.store.jdbc;

import io.rowtide.core.settings.Settings;
import io.rowtide.sink.store.StoreFactory;
import io.rowtide.sink.store.jdbc.dialect.TargetEngine;
import java.time.Duration;

/** Gives tests a store that looks into a slow call sooner than a task's does. */
public final class ImpatientStores {
  private ImpatientStores() {}

  public static StoreFactory of(TargetEngine engine, Settings settings, Duration patience) {
    return new JdbcStoreFactory(engine, settings, patience);
  }
}
