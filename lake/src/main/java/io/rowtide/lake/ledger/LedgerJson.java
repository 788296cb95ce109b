package io.rowtide.lake.ledger;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowtide.core.chain.Position;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.FaultFormat;
import io.rowtide.core.metrics.RowProgress;
import io.rowtide.sink.ledger.ChangeCounts;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.LedgerStatus;
import io.rowtide.sink.ledger.MirrorContents;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.ledger.SnapshotCoverage;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.ledger.StreamProgress;
import io.rowtide.sink.ledger.TransformState;
import java.util.Objects;

/** An entry, and a column of a schema version, as JSON objects. The names must never change. */
final class LedgerJson {
  private LedgerJson() {}

  static void write(LedgerEntry entry, ObjectNode json) {
    StreamPartition stream = entry.stream();
    StreamProgress progress = entry.progress();
    MirrorContents contents = entry.contents();
    LedgerStatus status = entry.status();
    LedgerStatus.Hold hold = status.hold();
    json.put("stream", stream.name())
        .put("source_schema", stream.table().schema())
        .put("source_table", stream.table().name())
        .put("topic", stream.topic())
        .put("kafka_partition", stream.partition())
        .put("revision", entry.revision())
        .put("read_offset", entry.readOffset())
        .put("mark", Objects.toString(progress.mark(), null))
        .put("kafka_offset", progress.offset())
        .put("last_seq", progress.seq())
        .put("generation", progress.generation())
        .put("generation_floor", progress.floor())
        .put("needed_generation", progress.neededGeneration())
        .put("snapshotting", progress.snapshotting())
        .put("snapshot_coverage", progress.coverage().text())
        .put("snapshot_progress", entry.snapshotRows().text())
        .put("owned", contents.owned())
        .put("write_mode", contents.mode())
        .put("has_rows", contents.hasRows())
        .put("oldest_seq", contents.oldestSeq())
        .put("truncated_seq", contents.truncatedSeq())
        .put("flagged_seq", contents.flaggedSeq())
        .put("staged_rows", contents.stagedRows())
        .put("source_time_ms", contents.sourceTimeMs())
        .put("incomplete_until_ms", contents.incompleteUntilMs())
        .put("schema_version", entry.schemaVersion())
        .put("state", status.state())
        .put("reason", status.reason())
        .put("fault", status.fault().map(FaultFormat::write).orElse(null))
        .put("held_by", hold == null ? null : hold.sink())
        .put("held_at_ms", hold == null ? 0 : hold.confirmedMs())
        .put("transforms", entry.transforms().rules())
        .put("stale_seq", entry.transforms().staleSeq())
        .put("hidden_columns", entry.transforms().hiddenText())
        .put("inserted", entry.counts().inserted())
        .put("updated", entry.counts().updated())
        .put("deleted", entry.counts().deleted())
        .put("duplicates", entry.counts().duplicates())
        .put("flagged", entry.counts().flagged());
  }

  static LedgerEntry entry(TableId mirror, JsonNode json) {
    TableId source =
        new TableId(json.path("source_schema").asText(), json.path("source_table").asText());
    String mark = json.path("mark").textValue();
    String holder = json.path("held_by").textValue();
    return new LedgerEntry(
        mirror,
        new StreamPartition(
            json.path("stream").asText(),
            source,
            json.path("topic").asText(),
            json.path("kafka_partition").asInt()),
        json.path("revision").asLong(),
        json.path("read_offset").asLong(),
        new StreamProgress(
            mark == null ? null : Position.parse(mark),
            json.path("kafka_offset").asLong(),
            json.path("last_seq").asLong(),
            json.path("generation").asLong(),
            json.path("generation_floor").asLong(),
            json.path("needed_generation").asLong(),
            json.path("snapshotting").asBoolean(),
            SnapshotCoverage.parse(json.path("snapshot_coverage").asText())),
        new MirrorContents(
            json.path("owned").asBoolean(),
            json.path("write_mode").textValue(),
            json.path("has_rows").asBoolean(),
            json.path("oldest_seq").asLong(),
            json.path("truncated_seq").asLong(),
            json.path("flagged_seq").asLong(),
            json.path("staged_rows").asLong(),
            json.path("source_time_ms").asLong(),
            json.path("incomplete_until_ms").asLong()),
        json.path("schema_version").asInt(),
        LedgerStatus.stored(
                source,
                json.path("state").asText(),
                json.path("reason").textValue(),
                json.path("fault").textValue())
            .with(
                holder == null
                    ? null
                    : new LedgerStatus.Hold(holder, json.path("held_at_ms").asLong())),
        new TransformState(
            json.path("transforms").textValue(),
            json.path("stale_seq").asLong(),
            TransformState.parseHidden(json.path("hidden_columns").textValue())),
        new ChangeCounts(
            json.path("inserted").asLong(),
            json.path("updated").asLong(),
            json.path("deleted").asLong(),
            json.path("duplicates").asLong(),
            json.path("flagged").asLong()),
        RowProgress.parse(json.path("snapshot_progress").textValue()));
  }

  static void write(SchemaColumn column, ObjectNode json) {
    json.put("source_name", column.sourceName())
        .put("source_type", column.sourceType())
        .put("mirror_name", column.mirrorName())
        .put("mirror_type", column.mirrorType())
        .put("in_key", column.inKey())
        .put("column_id", column.id())
        .put("dropped", column.dropped());
  }

  static SchemaColumn column(JsonNode json) {
    return new SchemaColumn(
        json.path("source_name").asText(),
        json.path("source_type").asText(),
        json.path("mirror_name").asText(),
        json.path("mirror_type").asText(),
        json.path("in_key").asBoolean(),
        json.path("column_id").textValue(),
        json.path("dropped").asBoolean());
  }
}
