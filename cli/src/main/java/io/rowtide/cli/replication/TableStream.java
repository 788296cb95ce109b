package io.rowtide.cli.replication;

import io.rowtide.cli.pipeline.Capture;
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
public record TableStream(
    TablePattern tables,
    boolean disabled,
    Capture capture,
    Map<String, String> source,
    Map<String, String> sink,
    ColumnRules columns,
    Optional<String> where,
    List<Hook> pre,
    List<Hook> post,
    Optional<Duration> limit) {

  /** Whether it is a wildcard that takes in all of another's tables. */
  boolean covers(TableStream other) {
    return tables.isGlob()
        && !equals(other)
        && (tables.matches(other.tables.spelled()) || mayHold(other.tables));
  }

  /** A name with no quotes stands for its table in any letter case. */
  private boolean mayHold(TablePattern other) {
    return !other.isGlob() && (tables.overlaps(other) || other.overlaps(tables));
  }
}
