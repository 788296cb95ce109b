package io.rowtide.sink.store;

import static java.util.stream.Collectors.toSet;

import io.rowtide.core.change.TableId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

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
   * @param clauses the rest of its definition, as far as a change of type would drop it unless it
   *     is said again; empty, or with a leading space
   */
  public record Column(
      String type, String stagedAs, boolean required, Set<Trait> traits, String clauses) {
    public Column(String type, String stagedAs, boolean required, Set<Trait> traits) {
      this(type, stagedAs, required, traits, "");
    }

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
    COMPUTED,
    /** The next full refresh replaces it along with its values, as it does a file's. */
    REPLACEABLE
  }

  /** Whether it can be created again with other columns, and loses nothing by that. */
  public boolean isReplaceable() {
    return !columns.isEmpty()
        && columns.values().stream().allMatch(it -> it.traits().contains(Trait.REPLACEABLE));
  }

  /** The table as it is once a column allows NULL. */
  public TargetTable allowingNull(String name) {
    Map<String, Column> changed = new LinkedHashMap<>(columns);
    changed.computeIfPresent(name, (unused, old) -> new Column(old.type(), old.stagedAs(), false));
    return new TargetTable(id, changed, keys);
  }

  /** The table as it is once some columns have new names. */
  public TargetTable renamed(Map<String, String> newNames) {
    UnaryOperator<String> rename = name -> newNames.getOrDefault(name, name);
    Map<String, Column> changed = new LinkedHashMap<>();
    columns.forEach((name, column) -> changed.put(rename.apply(name), column));
    List<Key> renamedKeys = new ArrayList<>();
    for (Key key : keys) {
      Set<String> names = key.columns().stream().map(rename).collect(toSet());
      renamedKeys.add(new Key(key.name(), names, key.primary()));
    }
    return new TargetTable(id, changed, renamedKeys);
  }

  /** A unique constraint. */
  public record Key(String name, Set<String> columns, boolean primary) {}
}
