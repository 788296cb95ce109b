package io.rowtide.source.engine.mysql.read;

import io.rowtide.core.Digest;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.engine.ReaderLock;
import io.rowtide.source.settings.SourceSettings;
import java.sql.Connection;
import java.sql.SQLException;

/** A named lock. A second one, whose name is the connector's own, shows whose it is. */
public record MySqlReaderLock(Connection control, Settings settings) implements ReaderLock {
  @Override
  public boolean tryAcquire() throws SQLException {
    return Sql.isTrue(control, "SELECT GET_LOCK(?, 2) AND GET_LOCK(?, 2)", name(), ownName());
  }

  @Override
  public String refusal() {
    return "another task is reading this server for topic.prefix %s. If it is another connector's, give this one another topic.prefix; if its worker hangs, end that worker's connection"
        .formatted(prefix());
  }

  public boolean isHeld() throws SQLException {
    return Sql.isTrue(control, "SELECT IS_USED_LOCK(?) = CONNECTION_ID()", name());
  }

  @Override
  public boolean isHeldByAnotherConnector() throws SQLException {
    return Sql.isTrue(
        control,
        "SELECT IS_USED_LOCK(?) IS NOT NULL AND IS_USED_LOCK(?) IS NULL",
        name(),
        ownName());
  }

  private String name() {
    return "rowtide " + Digest.hex(32, prefix());
  }

  private String ownName() {
    return "rowtide " + Digest.hex(32, prefix(), settings.connectSetting("name"));
  }

  private String prefix() {
    return settings.get(SourceSettings.TOPIC_PREFIX);
  }
}
