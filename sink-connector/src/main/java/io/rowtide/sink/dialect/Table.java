package io.rowtide.sink.dialect;

import io.rowtide.core.change.TableId;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A table in the target.
 *
 * @param columns by name
 * @param keys the unique constraints that hold for every row after every statement
 */
public record Table(TableId id, Map<String, Column> columns, List<Key> keys) {

  /**
   * A column.
   *
   * @param stagedAs the type that values are loaded as. Either it has no limit to which a cast
   *     would silently cut them, or the loader checks them against it.
   * @param required whether an insert must give it a value
   */
  public record Column(String type, String stagedAs, boolean required) {}

  /** A unique constraint. */
  public record Key(String name, Set<String> columns, boolean primary) {}
}
