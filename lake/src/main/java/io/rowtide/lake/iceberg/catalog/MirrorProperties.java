package io.rowtide.lake.iceberg.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.LedgerStatus;
import io.rowtide.sink.ledger.MirrorContents;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.ledger.StreamProgress;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateProperties;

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
    return List.of(
        REASSIGN + encode(to.name()),
        Stream.of(to.topic(), to.table().schema(), to.table().name())
            .map(MirrorProperties::encode)
            .collect(joining(" ")));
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
        Optional.ofNullable(properties.get(LEDGER + encode(stream)))
            .map(text -> StreamRecord.parse(table.id(), text))
            .map(
                own ->
                    own.isRolledBack(table.metadata())
                        ? own.map(MirrorProperties::rolledBack)
                        : own)
            .or(elsewhere);
    String next = properties.get(REASSIGN + encode(stream));
    if (next != null && next.split(" ", -1).length == 3) {
      record = record.map(old -> old.map(entry -> reassigned(entry, next.split(" ", -1))));
    }
    return Boolean.parseBoolean(properties.get(HAND_OVER + encode(stream)))
        ? record.map(old -> old.map(entry -> owned(entry, entry.contents())))
        : record;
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

  private static LedgerEntry reassigned(LedgerEntry entry, String[] to) {
    StreamProgress old = entry.progress();
    return new LedgerEntry(
        entry.mirror(),
        new StreamPartition(
            entry.stream().name(),
            new TableId(decode(to[1]), decode(to[2])),
            decode(to[0]),
            entry.stream().partition()),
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
