package io.rowtide.sink.ledger;

import io.rowtide.core.change.ColumnId;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A column in one schema version: what the source called it, and what it calls for.
 *
 * @param id see {@link ColumnId}; null if an earlier release recorded the version
 * @param dropped whether the source no longer has it, and the mirror keeps its old values
 */
public record SchemaColumn(
    String sourceName,
    String sourceType,
    String mirrorName,
    String mirrorType,
    boolean inKey,
    @Nullable String id,
    boolean dropped) {

  public String knownId() {
    return Objects.requireNonNullElse(id, ColumnId.NONE);
  }

  public SchemaColumn withMirrorType(String type) {
    return new SchemaColumn(sourceName, sourceType, mirrorName, type, inKey, id, dropped);
  }

  /** The same column under another name in the mirror. */
  public SchemaColumn named(String name) {
    return new SchemaColumn(sourceName, sourceType, name, mirrorType, inKey, id, dropped);
  }

  public SchemaColumn asDropped(boolean isDropped) {
    return new SchemaColumn(
        sourceName, sourceType, mirrorName, mirrorType, inKey && !isDropped, id, isDropped);
  }
}
