package io.rowtide.lake.ledger;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.store.MirrorState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What the ledger has of one stream in one mirror. It is stored as JSON, whose members have the
 * names of the SQL ledger's columns.
 *
 * @param entries one for each partition, in their order
 * @param shapes by schema version
 */
public record StreamLedger(List<LedgerEntry> entries, Map<Integer, List<SchemaColumn>> shapes) {
  public static final StreamLedger EMPTY = new StreamLedger(List.of(), Map.of());

  private static final int FORMAT = 1;

  /** Whether the entry of a partition is still as a caller read it, or is still absent. */
  public boolean agrees(MirrorState expected, StreamPartition partition) {
    return entries.stream()
        .filter(entry -> entry.stream().partition() == partition.partition())
        .findAny()
        .map(LedgerEntry::revision)
        .equals(expected.entryOf(partition).map(LedgerEntry::revision));
  }

  public boolean has(LedgerEntry entry) {
    return entries.stream()
        .anyMatch(own -> own.stream().equals(entry.stream()) && own.revision() == entry.revision());
  }

  /** This with an entry in place of any that its partition has. */
  public StreamLedger with(LedgerEntry next) {
    Map<Integer, LedgerEntry> byPartition = new TreeMap<>();
    entries.forEach(entry -> byPartition.put(entry.stream().partition(), entry));
    byPartition.put(next.stream().partition(), next);
    return new StreamLedger(List.copyOf(byPartition.values()), shapes);
  }

  public StreamLedger withShape(int version, List<SchemaColumn> columns) {
    Map<Integer, List<SchemaColumn>> all = new TreeMap<>(shapes);
    all.put(version, columns);
    return new StreamLedger(entries, all);
  }

  public ObjectNode toJson() {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    json.put("format", FORMAT);
    ArrayNode list = json.putArray("entries");
    entries.forEach(entry -> LedgerJson.write(entry, list.addObject()));
    ObjectNode versions = json.putObject("schema_versions");
    shapes.forEach(
        (version, columns) -> {
          ArrayNode array = versions.putArray(version.toString());
          columns.forEach(column -> LedgerJson.write(column, array.addObject()));
        });
    return json;
  }

  /**
   * Reads what {@link #toJson} wrote.
   *
   * @throws TableBlockedException if a later release wrote it
   */
  public static StreamLedger of(TableId mirror, JsonNode json) {
    if (json.path("format").asInt() != FORMAT) {
      throw new TableBlockedException(
          FaultKind.UNUSABLE_MIRROR,
          null,
          "The ledger of %s has a format that this release does not know.".formatted(mirror),
          Remedy.of(RemedyStep.manual("run the release that wrote it, or a later one")));
    }
    List<LedgerEntry> entries = new ArrayList<>();
    json.path("entries").forEach(entry -> entries.add(LedgerJson.entry(mirror, entry)));
    Map<Integer, List<SchemaColumn>> shapes = new TreeMap<>();
    for (Map.Entry<String, JsonNode> version : json.path("schema_versions").properties()) {
      List<SchemaColumn> columns = new ArrayList<>();
      version.getValue().forEach(column -> columns.add(LedgerJson.column(column)));
      shapes.put(Integer.valueOf(version.getKey()), columns);
    }
    return new StreamLedger(entries, shapes);
  }
}
