package io.rowtide.lake.iceberg.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.LedgerStatus;
import io.rowtide.sink.ledger.MirrorContents;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.ledger.StreamProgress;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateProperties;
import org.jspecify.annotations.Nullable;

/**
 * The ledger in a mirror's own properties, with one for each stream. A person cannot edit its JSON
 * in a statement, and so gives orders in other properties, which the next commit takes in.
 */
public final class MirrorProperties {
  private static final String LEDGER = "rowtide.ledger.";

  /** Orders a new key. Spark cannot make a column required, as an identifier field must be. */
  public static final String KEY = "rowtide.key";

  private static final String HAND_OVER = "rowtide.hand-over.";
  private static final String REASSIGN = "rowtide.reassign.";

  /** Stands for the empty name of a mirror's only stream. No encoded name has it. */
  private static final String SOLE = "@";

  private MirrorProperties() {}

  /** The property and the value by which a person makes a table's rows a stream's. */
  public static List<String> handOver(String stream) {
    return List.of(HAND_OVER + encode(stream), "true");
  }

  /** The same to give the mirror to another table or topic. */
  public static List<String> reassign(StreamPartition to) {
    return List.of(REASSIGN + encode(to.name()), encodeOrigin(to));
  }

  /** The same to give the mirror a key. */
  public static List<String> rekey(List<String> columns) {
    return List.of(KEY, columns.stream().map(MirrorProperties::encode).collect(joining(" ")));
  }

  /** The columns in the value of such an order. */
  public static List<String> keyOf(String order) {
    return Stream.of(order.split(" ", -1)).map(MirrorProperties::decode).toList();
  }

  /** Writes records in the transaction that has just added a snapshot. */
  public static void write(Transaction transaction, Map<String, StreamRecord> records) {
    Snapshot snapshot = transaction.table().currentSnapshot();
    UpdateProperties update = transaction.updateProperties();
    records.forEach(
        (stream, record) ->
            update
                .set(LEDGER + encode(stream), record.at(snapshot).text())
                .remove(HAND_OVER + encode(stream))
                .remove(REASSIGN + encode(stream)));
    update.commit();
  }

  /**
   * Stores the gap of each stream whose commits someone has rolled back. Only the snapshots show a
   * rollback, so this must come before any stream adds to them or expires them. Returns whether the
   * version is now stale.
   */
  public static boolean recordRollback(TableVersion table) {
    Map<String, StreamRecord> lost = new HashMap<>();
    for (String stream : streams(table)) {
      try {
        if (stored(table, stream).orElseThrow().isRolledBack(table.metadata())) {
          lost.put(stream, read(table, stream, Optional::empty).orElseThrow());
        }
      } catch (TableBlockedException damaged) {
        // That holds its own stream, and no other.
      }
    }
    if (!lost.isEmpty()) {
      Transaction transaction = table.begin();
      TableVersion.addEmptySnapshot(transaction);
      write(transaction, lost);
      TableVersion.commit(transaction);
    }
    return !lost.isEmpty();
  }

  /** The records that the table itself has. */
  public static List<StreamRecord> all(TableVersion table) {
    return streams(table).stream().flatMap(stream -> stored(table, stream).stream()).toList();
  }

  /** Whether a stream's record belongs in this table, even for a commit that has no rows. */
  public static boolean has(TableVersion table, String stream) {
    return Stream.of(LEDGER, HAND_OVER, REASSIGN)
        .anyMatch(prefix -> table.metadata().properties().containsKey(prefix + encode(stream)));
  }

  static List<String> streams(TableVersion table) {
    return table.metadata().properties().keySet().stream()
        .filter(key -> key.startsWith(LEDGER))
        .map(key -> decode(key.substring(LEDGER.length())))
        .toList();
  }

  /** A stream's record, or else the one that lies elsewhere, with any orders carried out. */
  static Optional<StreamRecord> read(
      TableVersion table, String stream, Supplier<Optional<StreamRecord>> elsewhere) {
    Map<String, String> properties = table.metadata().properties();
    Optional<StreamRecord> record =
        stored(table, stream)
            .map(
                own ->
                    own.isRolledBack(table.metadata())
                        ? own.map(MirrorProperties::rolledBack)
                        : own)
            .or(elsewhere);
    Optional<StreamPartition> next =
        decodeOrigin(stream, properties.get(REASSIGN + encode(stream)));
    if (next.isPresent()) {
      record = record.map(old -> old.map(entry -> reassigned(entry, next.get())));
    }
    return Boolean.parseBoolean(properties.get(HAND_OVER + encode(stream)))
        ? record.map(old -> old.map(entry -> owned(entry, entry.contents())))
        : record;
  }

  private static Optional<StreamRecord> stored(TableVersion table, String stream) {
    return Optional.ofNullable(table.metadata().properties().get(LEDGER + encode(stream)))
        .map(text -> StreamRecord.parse(table.id(), text));
  }

  /** A stream's topic and source table, as a property's value. */
  static String encodeOrigin(StreamPartition stream) {
    return Stream.of(stream.topic(), stream.table().schema(), stream.table().name())
        .map(MirrorProperties::encode)
        .collect(joining(" "));
  }

  /** The first partition of the stream that such a value names; empty if it is no such value. */
  static Optional<StreamPartition> decodeOrigin(String stream, @Nullable String text) {
    return Optional.ofNullable(text)
        .map(value -> value.split(" ", -1))
        .filter(parts -> parts.length == 3)
        .map(
            parts ->
                new StreamPartition(
                    stream, new TableId(decode(parts[1]), decode(parts[2])), decode(parts[0]), 0));
  }

  static String encode(String name) {
    return name.isEmpty() ? SOLE : URLEncoder.encode(name, UTF_8);
  }

  static String decode(String text) {
    return text.equals(SOLE) ? "" : URLDecoder.decode(text, UTF_8);
  }

  private static LedgerEntry rolledBack(LedgerEntry entry) {
    if (!entry.contents().owned() || entry.status().is(LedgerStatus.RELEASED)) {
      return entry;
    }
    TableId source = entry.stream().table();
    Fault fault =
        Fault.of(
            FaultKind.GAP,
            source,
            "The mirror of %s was rolled back to an earlier Iceberg snapshot.".formatted(source),
            Remedy.of(RemedyStep.RESNAPSHOT));
    MirrorContents old = entry.contents();
    return entry
        .next()
        .progress(StreamProgress.lostAfter(entry.progress().seq()))
        .readTo(entry.nextOffset())
        .contents(new MirrorContents(true, old.mode(), false, 0, 0, 0, 0, old.sourceTimeMs(), 0))
        .status(LedgerStatus.gap(fault))
        .build();
  }

  private static LedgerEntry owned(LedgerEntry entry, MirrorContents old) {
    return old.owned()
        ? entry
        : entry
            .next()
            .contents(
                new MirrorContents(true, old.mode(), false, 0, 0, 0, 0, old.sourceTimeMs(), 0))
            .build();
  }

  private static LedgerEntry reassigned(LedgerEntry entry, StreamPartition to) {
    StreamProgress old = entry.progress();
    return new LedgerEntry(
        entry.mirror(),
        to.in(entry.stream().partition()),
        entry.revision() + 1,
        -1,
        new StreamProgress(
            null,
            -1,
            old.seq(),
            old.generation(),
            old.floor(),
            0,
            old.snapshotting(),
            old.coverage()),
        entry.contents(),
        entry.schemaVersion(),
        entry.status(),
        entry.transforms(),
        entry.counts(),
        entry.snapshotRows());
  }
}
