package io.rowtide.sink.store;

import io.rowtide.core.change.TableId;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.ledger.StreamPartition;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A mirror and its part of the ledger, as a store found them.
 *
 * @param table null if the mirror does not exist
 * @param fingerprint the store's own text, which changes when the table's columns or keys do
 * @param empty whether the mirror is known to have no row
 * @param entries one for each stream and partition that has been seen, in that order
 * @param shapes the shapes that the mirror has taken, by schema version
 * @param shard if there is one, then {@code empty}, the entries and the shapes are its alone
 */
public record MirrorState(
    TableId id,
    @Nullable TargetTable table,
    String fingerprint,
    boolean empty,
    List<LedgerEntry> entries,
    Map<Integer, List<SchemaColumn>> shapes,
    Optional<Shard> shard) {

  public Optional<LedgerEntry> entryOf(StreamPartition stream) {
    return entries.stream().filter(entry -> entry.stream().equals(stream)).findAny();
  }

  /** The columns that the source had in a schema version; none for version zero. */
  public List<SchemaColumn> shape(int version) {
    return recorded(version).stream().filter(column -> !column.dropped()).toList();
  }

  /** The same, followed by the dropped columns that the mirror kept. */
  public List<SchemaColumn> recorded(int version) {
    return shapes.getOrDefault(version, List.of());
  }

  /** The latest schema version that any entry has applied. */
  public int lastVersion() {
    return entries.stream().mapToInt(LedgerEntry::schemaVersion).max().orElse(0);
  }

  /** The number that a new schema version takes. */
  public int nextVersion() {
    return 1 + shapes.keySet().stream().max(Integer::compare).orElse(0);
  }

  /** The first version from one on that has these columns, or else a new one. */
  public int versionOf(List<SchemaColumn> columns, int from) {
    return IntStream.range(from, nextVersion())
        .filter(version -> recorded(version).equals(columns))
        .findFirst()
        .orElse(nextVersion());
  }

  /** The columns of the latest version that any entry has applied. */
  public List<SchemaColumn> lastShape() {
    return shape(lastVersion());
  }

  /** Whether the rows are the sink's to replace and remove. */
  public boolean isOwned() {
    return entries.stream().anyMatch(entry -> entry.contents().owned());
  }

  /** Whether the table holds rows that the sink did not write, and was not given. */
  public boolean isForeign() {
    return !empty && !isOwned();
  }

  /** The state once some writes have been committed. */
  public MirrorState after(Writes writes) {
    Map<StreamPartition, LedgerEntry> byStream = new LinkedHashMap<>();
    Stream.concat(entries.stream(), writes.entries().stream())
        .forEach(entry -> byStream.put(entry.stream(), entry));
    RowWrites rows = writes.rows();
    Map<Integer, List<SchemaColumn>> all = shapes;
    if (rows != null && addsShape(writes)) {
      all = new HashMap<>(shapes);
      all.put(writes.entry().schemaVersion(), rows.schema().recorded());
    }
    return new MirrorState(
        id, table, fingerprint, empty && rows == null, List.copyOf(byStream.values()), all, shard);
  }

  /** Whether writes have rows of a schema version that the ledger does not have yet. */
  public boolean addsShape(Writes writes) {
    RowWrites rows = writes.rows();
    return rows != null
        && !rows.schema().version().isEmpty()
        && !shapes.containsKey(writes.entry().schemaVersion());
  }
}
