package io.rowtide.cluster.status;

import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.SecretReferences;
import io.rowtide.cluster.rest.ConnectorOffset;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.settings.Settings;
import io.rowtide.core.settings.TablePattern;
import io.rowtide.sink.ledger.LedgerSummary;
import io.rowtide.source.capture.emit.Topics;
import io.rowtide.source.capture.masking.TransformSequence;
import io.rowtide.source.capture.offset.Checkpoint;
import io.rowtide.source.capture.offset.OffsetCipher;
import io.rowtide.source.capture.offset.OffsetFormat;
import io.rowtide.source.capture.offset.TableState;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The tables of one source connector, by its stored offset and its config. */
final class SourceConnectorTables {

  private final DeployedConnector connector;
  private final List<TablePattern> included;
  private final List<TablePattern> excluded;
  private final List<TableState> stored = new ArrayList<>();
  private final List<Fault> faults;

  SourceConnectorTables(DeployedConnector connector, List<ConnectorOffset> offsets) {
    this.connector = connector;
    included = patterns(ConnectorConfig.TABLES, "*.*");
    excluded = patterns(ConnectorConfig.EXCLUDE, "");
    faults = SourceFaults.of(connector.config(), offsets);
    for (ConnectorOffset each : offsets) {
      if (each.offset() != null && each.partition().equals(OffsetFormat.partition(prefix()))) {
        Checkpoint checkpoint = OffsetFormat.read(each.offset(), OffsetCipher.NONE);
        boolean outdated = hasNewTransforms(checkpoint);
        checkpoint
            .tables()
            .forEach(table -> stored.add(outdated ? table.awaitingSnapshot() : table));
      }
    }
  }

  /** Until the source's next offset, any table may be one that its new transforms touch. */
  private boolean hasNewTransforms(Checkpoint checkpoint) {
    Settings config = new Settings(List.of(), connector.config().settings());
    // Only a worker can tell what a reference stands for.
    boolean legible =
        connector.config().settings().entrySet().stream()
            .noneMatch(
                setting ->
                    setting.getKey().matches("(transforms|predicates).*(?<!\\.secret)")
                        && SecretReferences.isReference(setting.getValue()));
    return legible && TransformSequence.hasChanged(checkpoint.rules(), config);
  }

  DeployedConnector connector() {
    return connector;
  }

  List<Fault> faults() {
    return faults;
  }

  /** Those that hold this table, alone or with all the others. */
  List<Fault> faultsOf(TableId table) {
    return faults.stream()
        .filter(each -> each.table() == null || table.equals(each.table()))
        .toList();
  }

  String prefix() {
    return connector.config().get(ConnectorConfig.PREFIX);
  }

  /**
   * By topic, with no sink yet. Until Connect has stored an offset, only those that are named
   * outright are known.
   */
  Map<String, MirroredTable> tables() {
    Map<String, MirroredTable> tables = new LinkedHashMap<>();
    Set<String> known = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    Set<String> named = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    included.forEach(pattern -> named.add(pattern.spelled().toString()));
    for (TableState state : stored) {
      known.add(state.table().toString());
      if (named.contains(state.table().toString())
          || TablePattern.anyMatches(included, state.table())) {
        add(state.table(), state, tables);
      }
    }
    // A table that has been held since it joined is in no checkpoint.
    for (Fault fault : faults) {
      TableId held = fault.table();
      if (held != null && !tables.containsKey(Topics.of(prefix(), held)) && chooses(held)) {
        known.add(held.toString());
        add(held, null, tables);
      }
    }
    for (TablePattern pattern : included) {
      if (!pattern.isGlob() && known.add(pattern.spelled().toString())) {
        add(pattern.spelled(), null, tables);
      }
    }
    tables.values().removeIf(each -> TablePattern.anyMatches(excluded, each.table()));
    return tables;
  }

  private void add(TableId table, @Nullable TableState offset, Map<String, MirroredTable> tables) {
    String topic = Topics.of(prefix(), table);
    tables.put(
        topic,
        new MirroredTable(
            table, topic, connector, null, offset, faultsOf(table), null, List.of(), null, false));
  }

  boolean chooses(TableId table) {
    return TablePattern.anyMatches(included, table) && !TablePattern.anyMatches(excluded, table);
  }

  /** Whether a table that the offset lacks has left before it was stored, and not joined since. */
  boolean hasLost(LedgerSummary entry) {
    return stored.stream().anyMatch(state -> state.asOf() > entry.seq());
  }

  /** Its wildcards as names, which lead to the ledger of a schema that has lost every table. */
  List<TableId> wildcards() {
    return included.stream().filter(TablePattern::isGlob).map(TablePattern::spelled).toList();
  }

  private List<TablePattern> patterns(String key, String ifReference) {
    String text = connector.config().get(key);
    return TablePattern.parseList(SecretReferences.isReference(text) ? ifReference : text);
  }
}
