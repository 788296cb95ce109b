package io.rowtide.sink.store.jdbc;

import io.rowtide.core.retry.Retry;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.store.InspectableStore;
import io.rowtide.sink.store.InspectableStoreFactory;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.store.jdbc.dialect.ServerSession;
import io.rowtide.sink.store.jdbc.dialect.TargetEngine;
import io.rowtide.sink.store.jdbc.dialect.TargetSession;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;

/** Connects to the SQL database that a sink's settings name. */
public final class JdbcStoreFactory implements InspectableStoreFactory {
  private static final Duration PATIENCE = Duration.ofSeconds(16);

  /** Long enough for a URL with several hosts to get past two that are dead. */
  private static final Duration LOGIN_LIMIT = Duration.ofMinutes(1);

  private final TargetEngine engine;
  private final Settings settings;
  private final SilentConnections silences;

  public JdbcStoreFactory(TargetEngine engine, Settings settings) {
    this(engine, settings, PATIENCE);
  }

  /** Takes how long a call may last before the server is asked whether it is working on it. */
  JdbcStoreFactory(TargetEngine engine, Settings settings, Duration patience) {
    this.engine = engine;
    this.settings = settings;
    silences = new SilentConnections(engine, patience);
  }

  @Override
  public InspectableStore connect() throws StoreException {
    try {
      return engine.isEmbedded()
          ? new JdbcMirrorStore(TargetSession.open(engine), null, settings)
          : SilentConnections.within(LOGIN_LIMIT, this::connectWatched);
    } catch (SQLException failure) {
      throw engine.isInUse(failure)
          ? new StoreException(StoreException.Reason.IN_USE, engine.database().describe(failure))
          : JdbcMirrorStore.translate(engine.database(), failure);
    }
  }

  @Override
  public boolean isEmbedded() {
    return engine.isEmbedded();
  }

  @Override
  public Optional<Duration> idleLimit() {
    return engine.idleLimit();
  }

  @Override
  public Optional<String> changeStamp() {
    return engine.changeStamp();
  }

  private JdbcMirrorStore connectWatched() throws SQLException {
    Connection connection = engine.database().connect();
    ServerSession own;
    try {
      silences.endAbandoned(connection);
      own = engine.sessionOf(connection);
    } catch (SQLException failure) {
      connection.close();
      throw failure;
    }
    TargetSession session = TargetSession.open(engine, connection);
    ConnectionWatchdog watchdog =
        new ConnectionWatchdog(
            engine.database(), connection, own, silences, settings.get(Retry.TIMEOUT));
    return new JdbcMirrorStore(session, watchdog, settings);
  }
}
