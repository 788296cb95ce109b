package io.rowtide.lake.iceberg.catalog;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.lake.ledger.StreamLedger;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.ledger.LedgerEntry;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * What one property holds of one stream.
 *
 * @param snapshotId that of the commit which wrote it, or zero
 * @param sequenceNumber the same commit's
 * @param staged the files of an unfinished full refresh; else a missing node
 */
public record StreamRecord(
    StreamLedger ledger, long snapshotId, long sequenceNumber, JsonNode staged) {
  private static final ObjectMapper JSON = new ObjectMapper();

  public static final StreamRecord EMPTY =
      new StreamRecord(StreamLedger.EMPTY, 0, 0, JSON.missingNode());

  static StreamRecord parse(TableId mirror, String text) {
    try {
      JsonNode json = JSON.readTree(text);
      return new StreamRecord(
          StreamLedger.of(mirror, json),
          json.path("snapshot_id").asLong(),
          json.path("sequence_number").asLong(),
          json.path("staged"));
    } catch (JsonProcessingException | IllegalArgumentException damaged) {
      throw new TableBlockedException(
          FaultKind.UNUSABLE_MIRROR,
          null,
          "Someone has changed the table property that holds the ledger of %s.".formatted(mirror),
          Remedy.of(RemedyStep.manual("set it as it was")),
          Remedy.of(RemedyStep.manual("drop the mirror"), RemedyStep.RESNAPSHOT));
    }
  }

  String text() {
    ObjectNode json =
        ledger.toJson().put("snapshot_id", snapshotId).put("sequence_number", sequenceNumber);
    return (staged.isMissingNode() ? json : json.set("staged", staged)).toString();
  }

  public StreamRecord with(StreamLedger next) {
    boolean staging = next.entries().stream().anyMatch(entry -> entry.contents().stagedRows() > 0);
    return new StreamRecord(next, snapshotId, sequenceNumber, staging ? staged : EMPTY.staged);
  }

  public StreamRecord staging(JsonNode files) {
    return new StreamRecord(ledger, snapshotId, sequenceNumber, files);
  }

  StreamRecord at(Snapshot snapshot) {
    return new StreamRecord(ledger, snapshot.snapshotId(), snapshot.sequenceNumber(), staged);
  }

  StreamRecord map(UnaryOperator<LedgerEntry> change) {
    return with(new StreamLedger(ledger.entries().stream().map(change).toList(), ledger.shapes()));
  }

  /** Whether the table has been set back to before the commit, which leaves its properties be. */
  boolean isRolledBack(TableMetadata table) {
    Snapshot current = table.currentSnapshot();
    return current == null
        || current.sequenceNumber() < sequenceNumber
        || (table.snapshot(snapshotId) != null
            && !SnapshotUtil.isAncestorOf(current.snapshotId(), snapshotId, table::snapshot)
            && isLinkedPast(current, table));
  }

  /** A snapshot that a tag keeps can be an ancestor by way of others that have expired. */
  private boolean isLinkedPast(Snapshot current, TableMetadata table) {
    Snapshot oldest = SnapshotUtil.oldestAncestorOf(current.snapshotId(), table::snapshot);
    return oldest.parentId() == null || oldest.sequenceNumber() < sequenceNumber;
  }
}
