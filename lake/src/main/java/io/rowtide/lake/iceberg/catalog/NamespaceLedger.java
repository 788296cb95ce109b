package io.rowtide.lake.iceberg.catalog;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.LedgerStatus;
import io.rowtide.sink.ledger.StreamProgress;
import io.rowtide.sink.store.NamingRules;
import io.rowtide.sink.store.Shard;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * A namespace's table {@code _rowtide_ledger}, which has no rows. Its properties list the mirrors,
 * and hold the record of each stream that has yet to write to its mirror. They keep a copy after
 * that, by which a dropped mirror is told from one that never was. A mirror's own record wins.
 */
public final class NamespaceLedger {
  private static final String PREFIX = "rowtide.mirror.";

  /** Says whose a record is, for when it is damaged or a later release has written it. */
  private static final String ORIGIN = "rowtide.origin.";

  private static final Schema NO_COLUMNS =
      new Schema(Types.NestedField.optional(1, "unused", Types.StringType.get()));

  private final LakeCatalog catalog;
  private final TableId id;
  private @Nullable TableVersion table;
  private boolean loaded;

  /** It reads the table once, when that is first needed. */
  public NamespaceLedger(LakeCatalog catalog, String namespace) {
    this.catalog = catalog;
    id = new TableId(namespace, NamingRules.LEDGER);
  }

  public boolean exists() {
    return version() != null;
  }

  public List<TableId> mirrors() {
    return keys(PREFIX)
        .map(key -> new TableId(id.schema(), MirrorProperties.decode(key.split("/", 2)[0])))
        .distinct()
        .toList();
  }

  /** The names of a mirror's streams, in order. */
  public Set<String> streams(TableId mirror, @Nullable TableVersion own) {
    Set<String> streams = new TreeSet<>(own == null ? List.of() : MirrorProperties.streams(own));
    keys(prefixOf(mirror)).map(MirrorProperties::decode).forEach(streams::add);
    return streams;
  }

  /** The records of one shard, or of all of a mirror's streams, by their names in order. */
  public SortedMap<String, StreamRecord> read(
      TableId mirror, @Nullable TableVersion own, Optional<Shard> shard) {
    Set<String> streams =
        shard.map(each -> Set.of(each.value())).orElseGet(() -> streams(mirror, own));
    SortedMap<String, StreamRecord> records = new TreeMap<>();
    for (String stream : streams) {
      read(mirror, own, stream).ifPresent(record -> records.put(stream, record));
    }
    return records;
  }

  public Optional<StreamRecord> read(TableId mirror, @Nullable TableVersion own, String stream) {
    return own == null
        ? copyOf(mirror, stream)
        : MirrorProperties.read(own, stream, () -> copyOf(mirror, stream));
  }

  /**
   * The entries to show for a stream whose own cannot be read. They claim no progress, and no
   * offset that a task would go back to.
   */
  public List<LedgerEntry> unreadable(TableId mirror, String stream, String cause) {
    String message = "Cannot read the mirror %s: %s".formatted(mirror, cause);
    List<LedgerEntry> known = lastKnown(mirror, stream);
    if (known.isEmpty()) {
      // With no topic to show it under, it would else pass for a mirror that never was.
      throw new IllegalStateException(message);
    }
    return known.stream()
        .map(
            entry ->
                entry
                    .next()
                    .progress(StreamProgress.NONE)
                    .readTo(Long.MAX_VALUE)
                    .status(
                        entry.status().is(LedgerStatus.RELEASED)
                            ? entry.status()
                            : LedgerStatus.blocked(
                                Fault.of(
                                    FaultKind.UNUSABLE_MIRROR, entry.stream().table(), message)))
                    .build())
        .toList();
  }

  private List<LedgerEntry> lastKnown(TableId mirror, String stream) {
    try {
      return copyOf(mirror, stream).orElse(StreamRecord.EMPTY).ledger().entries();
    } catch (TableBlockedException damaged) {
      return MirrorProperties.decodeOrigin(stream, properties().get(originKey(mirror, stream)))
          .map(origin -> LedgerEntry.first(mirror, origin))
          .stream()
          .toList();
    }
  }

  /** Returns false if the table has changed since it was read. */
  public boolean write(TableId mirror, Map<String, StreamRecord> records) {
    Map<String, String> properties = new HashMap<>();
    records.forEach(
        (stream, record) -> {
          properties.put(prefixOf(mirror) + MirrorProperties.encode(stream), record.text());
          record
              .ledger()
              .entries()
              .forEach(
                  entry ->
                      properties.put(
                          originKey(mirror, stream),
                          MirrorProperties.encodeOrigin(entry.stream())));
        });
    TableVersion version = version();
    loaded = false;
    if (version == null) {
      return create(properties);
    }
    Transaction transaction = version.begin();
    UpdateProperties update = transaction.updateProperties();
    properties.forEach(update::set);
    update.commit();
    return TableVersion.commit(transaction);
  }

  /** Copies the records whose copies would give the wrong idea of a dropped mirror. */
  public void keepCopies(TableId mirror, Map<String, StreamRecord> records) {
    for (int tries = 0; tries < LakeCatalog.MOST_TRIES && !copy(mirror, records); tries++) {
      LakeCatalog.backOff(tries);
    }
  }

  private boolean copy(TableId mirror, Map<String, StreamRecord> records) {
    Map<String, StreamRecord> due = new HashMap<>();
    records.forEach(
        (stream, record) -> {
          if (!copyOf(mirror, stream)
              .map(NamespaceLedger::standing)
              .equals(Optional.of(standing(record)))) {
            due.put(stream, record.staging(StreamRecord.EMPTY.staged()));
          }
        });
    return due.isEmpty() || write(mirror, due);
  }

  /** What a record says that matters once its mirror is gone. */
  public static List<Object> standing(StreamRecord record) {
    return record.ledger().entries().stream()
        .<Object>map(
            entry ->
                List.of(
                    entry.stream(),
                    entry.contents().owned(),
                    entry.status().is(LedgerStatus.ORPHANED),
                    entry.status().is(LedgerStatus.RELEASED)))
        .toList();
  }

  private boolean create(Map<String, String> records) {
    Map<String, String> properties = new HashMap<>(records);
    properties.put("comment", "Rowtide's list of the mirrors in this namespace. It has no rows.");
    properties.put(TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true");
    properties.put(TableProperties.METADATA_PREVIOUS_VERSIONS_MAX, "20");
    return catalog.create(id, NO_COLUMNS, properties);
  }

  private Optional<StreamRecord> copyOf(TableId mirror, String stream) {
    return Optional.ofNullable(properties().get(prefixOf(mirror) + MirrorProperties.encode(stream)))
        .map(text -> StreamRecord.parse(mirror, text));
  }

  /** What follows a prefix in the keys that have it. */
  private Stream<String> keys(String prefix) {
    return properties().keySet().stream()
        .filter(key -> key.startsWith(prefix))
        .map(key -> key.substring(prefix.length()));
  }

  private Map<String, String> properties() {
    TableVersion version = version();
    return version == null ? Map.of() : version.metadata().properties();
  }

  private @Nullable TableVersion version() {
    if (!loaded) {
      table = catalog.load(id);
      loaded = true;
    }
    return table;
  }

  private static String originKey(TableId mirror, String stream) {
    return ORIGIN + MirrorProperties.encode(mirror.name()) + "/" + MirrorProperties.encode(stream);
  }

  private static String prefixOf(TableId mirror) {
    return PREFIX + MirrorProperties.encode(mirror.name()) + "/";
  }
}
