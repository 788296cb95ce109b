package io.rowtide.source.engine;

import io.rowtide.core.Digest;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.settings.SourceSettings;
import java.sql.Connection;

/**
 * A {@link ReaderLock} on an engine that locks any name, but does not say who holds a lock. The
 * reader takes a second lock, whose name is its connector's own, to show that.
 */
public abstract class NamedReaderLock implements ReaderLock {
  protected final Connection control;
  protected final String prefix;
  protected final String name;
  protected final String ownName;

  /** The names hold a hash of so many digits. */
  protected NamedReaderLock(SourceSessions sessions, int digits) {
    Settings settings = sessions.dialect().settings();
    control = sessions.connection();
    prefix = settings.get(SourceSettings.TOPIC_PREFIX);
    name = "rowtide " + Digest.hex(digits, prefix);
    ownName = "rowtide " + Digest.hex(digits, prefix, settings.connectSetting("name"));
  }
}
