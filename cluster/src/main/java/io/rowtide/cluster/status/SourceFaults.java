package io.rowtide.cluster.status;

import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.SecretReferences;
import io.rowtide.cluster.rest.ConnectorOffset;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.offset.FaultOffset;
import java.util.ArrayList;
import java.util.List;

/** What holds up a source connector's tables, as its task last stored that. */
public final class SourceFaults {
  private SourceFaults() {}

  /**
   * A fault with no table holds them all. Those that were found under an earlier config are left
   * out, since the change may have cured them.
   */
  public static List<Fault> of(ConnectorConfig source, List<ConnectorOffset> offsets) {
    Settings settings = new Settings(List.of(), source.settings());
    // Only a worker can tell what a reference stands for.
    boolean legible =
        FaultOffset.digested(settings).values().stream().noneMatch(SecretReferences::isReference);
    List<Fault> faults = new ArrayList<>();
    for (ConnectorOffset each : offsets) {
      if (each.offset() != null
          && each.partition().equals(FaultOffset.partition(source.get(ConnectorConfig.PREFIX)))) {
        FaultOffset stored = FaultOffset.read(each.offset());
        if (!legible || stored.isFor(settings)) {
          faults.addAll(stored.faults());
        }
      }
    }
    return faults;
  }
}
