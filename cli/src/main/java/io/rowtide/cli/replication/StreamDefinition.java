package io.rowtide.cli.replication;

import io.rowtide.cluster.config.SourceConnectorType;
import io.rowtide.core.settings.TablePattern;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An entry of {@code streams}, with the defaults applied.
 *
 * @param source settings that can be set per table, as are the sink's
 * @param where its own condition, and not the defaults'
 * @param limit how long a run may last
 */
public record StreamDefinition(
    TablePattern tables,
    boolean disabled,
    SourceConnectorType capture,
    Map<String, String> source,
    Map<String, String> sink,
    StreamColumnRules columns,
    Optional<String> where,
    List<RunHook> pre,
    List<RunHook> post,
    Optional<Duration> limit) {

  /** As its reader would find it in the file. */
  public String name() {
    String path = source.get("source.path");
    return capture == SourceConnectorType.FILE && path != null ? path : tables.toString();
  }

  /** Whether it is a wildcard that takes in all of another's tables. */
  boolean covers(StreamDefinition other) {
    return tables.isGlob()
        && !equals(other)
        && (tables.matches(other.tables.spelled()) || mayHold(other.tables));
  }

  /** A name with no quotes stands for its table in any letter case. */
  private boolean mayHold(TablePattern other) {
    return !other.isGlob() && (tables.overlaps(other) || other.overlaps(tables));
  }
}
