package io.rowtide.source.catalog;

import io.rowtide.core.change.TableId;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;

/** For each table whose changes can cascade, the captured tables that they can reach. */
public final class Cascades {
  /** A server may fold the case of names, and a needless comparison does no harm. */
  private final Map<String, Map<TableId, Cascade>> byParent =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  public void follow(Collection<? extends SourceTable> tables) {
    byParent.clear();
    for (SourceTable child : tables) {
      child
          .cascades()
          .forEach(
              (parent, cascade) ->
                  byParent
                      .computeIfAbsent(parent.toString(), unused -> new LinkedHashMap<>())
                      .merge(child.shape().table(), cascade, Cascade::or));
    }
  }

  public Map<TableId, Cascade> from(TableId parent) {
    return byParent.isEmpty() ? Map.of() : byParent.getOrDefault(parent.toString(), Map.of());
  }
}
