package io.rowtide.sink.store.jdbc;

import io.rowtide.core.settings.Settings;
import io.rowtide.sink.store.InspectableStore;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.store.StoreFactory;
import io.rowtide.sink.store.jdbc.dialect.TargetEngine;
import io.rowtide.sink.store.jdbc.dialect.TargetSession;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;

/** Connects to the SQL database that a sink's settings name. */
public record JdbcStoreFactory(TargetEngine engine, Settings settings) implements StoreFactory {
  @Override
  public InspectableStore connect() throws StoreException {
    try {
      return new JdbcMirrorStore(TargetSession.open(engine), settings);
    } catch (SQLException failure) {
      throw engine.isInUse(failure)
          ? new StoreException(StoreException.Reason.IN_USE, engine.database().describe(failure))
          : JdbcMirrorStore.translate(engine.database(), failure);
    }
  }

  @Override
  public Optional<Duration> idleLimit() {
    return engine.idleLimit();
  }

  @Override
  public Optional<String> changeStamp() {
    return engine.changeStamp();
  }
}
