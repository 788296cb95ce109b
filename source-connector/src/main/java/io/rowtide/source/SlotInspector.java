package io.rowtide.source;

import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.client.LogRetention;
import io.rowtide.source.capture.client.SourceEngine;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.connect.errors.ConnectException;

/** Asks a source how much log it keeps for a connector, which need not be running. */
public final class SlotInspector {
  private SlotInspector() {}

  /**
   * Takes a config of log capture, whose secrets must be resolved. Empty for an engine with no
   * slots.
   *
   * @throws ConnectException if the source cannot be asked
   */
  public static Optional<LogRetention> retention(Map<String, String> config) {
    Map<String, String> reading = new HashMap<>(config);
    reading
        .keySet()
        .removeIf(key -> !key.matches("name|connection\\..+|topic\\.prefix|tables|slot\\.name"));
    SourceEngine<?> engine =
        CaptureMethod.LOG.requireEngine(new Settings(CaptureMethod.LOG.settings(), reading));
    try {
      return engine.retention();
    } catch (SQLException failure) {
      throw new ConnectException(engine.database().describe(failure));
    }
  }
}
