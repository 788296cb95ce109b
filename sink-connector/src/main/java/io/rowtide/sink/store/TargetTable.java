package io.rowtide.sink.store;

import io.rowtide.core.change.TableId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A table in the target.
 *
 * @param columns by name
 * @param keys the unique constraints that hold for every row after every statement
 */
public record TargetTable(TableId id, Map<String, Column> columns, List<Key> keys) {

  /**
   * A column.
   *
   * @param stagedAs the type that values are loaded as. Either it has no limit to which a cast
   *     would silently cut them, or the loader checks them against it.
   * @param required whether an insert must give it a value
   * @param traits only those that its engine's SQL must heed
   */
  public record Column(String type, String stagedAs, boolean required, Set<Trait> traits) {
    public Column(String type, String stagedAs, boolean required) {
      this(type, stagedAs, required, Set.of());
    }
  }

  /** What a column is besides its type. */
  public enum Trait {
    NOT_NULL,
    /** An insert can be made to give it a value, but no update. */
    COUNTER,
    /** Only the server gives it values. */
    COMPUTED
  }

  /** The table as it is once a column allows NULL. */
  public TargetTable allowingNull(String name) {
    Map<String, Column> changed = new LinkedHashMap<>(columns);
    changed.computeIfPresent(name, (unused, old) -> new Column(old.type(), old.stagedAs(), false));
    return new TargetTable(id, changed, keys);
  }

  /** A unique constraint. */
  public record Key(String name, Set<String> columns, boolean primary) {}
}
