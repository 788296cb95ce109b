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
   * @param unlimitedType the type without its length or precision
   * @param required whether an insert must give it a value
   */
  public record Column(String type, String unlimitedType, boolean required) {}

  /** A unique constraint. */
  public record Key(String name, Set<String> columns, boolean primary) {}
}
