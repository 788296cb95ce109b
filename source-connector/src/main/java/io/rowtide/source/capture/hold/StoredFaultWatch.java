package io.rowtide.source.capture.hold;

import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.FaultReporter;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.offset.FaultOffset;
import io.rowtide.source.capture.offset.StoredOffsets;
import io.rowtide.source.settings.SourceSettings;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.connect.source.SourceConnectorContext;
import org.jspecify.annotations.Nullable;

/**
 * Shows a task's stored faults in Connect's status, from the connector instance. Connect keeps the
 * first error for good, so a fault counts only once a task with this config has confirmed it since
 * the instance began: whatever restarted the instance may have cured it.
 */
public final class StoredFaultWatch implements AutoCloseable {
  private static final long SHORTEST_MS = 500;
  private static final long LONGEST_MS = 5_000;

  private final String config;
  private final StoredOffsets stored;
  private final FaultReporter reporter;
  private @Nullable Long firstStamp;

  public StoredFaultWatch(Settings settings, SourceConnectorContext context) {
    config = FaultOffset.digest(settings);
    stored = new StoredOffsets(context.offsetStorageReader(), settings);
    long heartbeatMs = settings.get(SourceSettings.HEARTBEAT).toMillis();
    Duration interval = Duration.ofMillis(Math.max(SHORTEST_MS, Math.min(LONGEST_MS, heartbeatMs)));
    reporter =
        new FaultReporter(settings.connectSetting("name"), context, interval, this::confirmed);
  }

  private List<Fault> confirmed() {
    Optional<FaultOffset> latest = stored.readFaults();
    if (firstStamp == null) {
      firstStamp = latest.map(FaultOffset::stamp).orElse(0L);
    }
    long first = firstStamp;
    return latest
        .filter(offset -> offset.stamp() != first && offset.config().equals(config))
        .map(FaultOffset::faults)
        .orElse(List.of())
        .stream()
        .filter(fault -> fault.kind() != FaultKind.WAIT)
        .toList();
  }

  @Override
  public void close() {
    stored.close();
    reporter.close();
  }
}
