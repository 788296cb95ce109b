package io.rowtide.source.engine.sqlserver.log;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.Shape;
import io.rowtide.source.catalog.SourceTable;
import io.rowtide.source.catalog.TableColumns;
import io.rowtide.source.engine.sqlserver.SqlServerTable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table and its capture instances.
 *
 * @param table with only the columns that {@code current} has
 * @param earlier the instance that has the changes from before {@code current} began, if any
 */
record SqlServerTrackedTable(
    SqlServerTable table,
    SqlServerCaptureInstance current,
    @Nullable SqlServerCaptureInstance earlier)
    implements SourceTable {

  Stream<SqlServerCaptureInstance> instances() {
    return earlier == null ? Stream.of(current) : Stream.of(earlier, current);
  }

  /** The instance from which to read the change at this place. */
  SqlServerCaptureInstance instanceAt(SqlServerLsn lsn) {
    return earlier != null && (!current.hasBegun() || current.low().isAfter(lsn))
        ? earlier
        : current;
  }

  @Override
  public Shape shape() {
    return table.shape();
  }

  @Override
  public TableColumns allColumns() {
    return table.allColumns();
  }

  @Override
  public String fingerprint() {
    return instances()
        .map(SqlServerCaptureInstance::tag)
        .collect(joining(".", contents() + ".", ""));
  }

  /** With no instance in common, there may have been a time in which nothing was captured. */
  @Override
  public Optional<String> carryForward(String stored) {
    List<String> parts = List.of(stored.split("\\.", -1));
    return parts.get(0).equals(contents())
            && instances().map(SqlServerCaptureInstance::tag).anyMatch(parts::contains)
        ? Optional.of(fingerprint())
        : Optional.empty();
  }

  /** An instance can forbid switching, but only for a table that has partitions. */
  private String contents() {
    return table.entry().isPartitioned() && !current.allowsSwitch()
        ? table.definition()
        : table.fingerprint();
  }
}
