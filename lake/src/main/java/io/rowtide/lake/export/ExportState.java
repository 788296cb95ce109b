package io.rowtide.lake.export;

import io.rowtide.core.change.TableId;
import io.rowtide.lake.ledger.StreamLedger;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.store.MirrorState;
import io.rowtide.sink.store.Shard;
import io.rowtide.sink.store.TargetTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Shows exports to the shared sink as a mirror. */
final class ExportState {
  private ExportState() {}

  /**
   * Takes the manifests of a mirror's streams, with that of the stream in question first.
   *
   * @param existing those of them whose exports {@link Export#exists}
   */
  static MirrorState of(
      TableId mirror, Optional<Shard> shard, List<Manifest> all, List<Manifest> existing) {
    Map<String, TargetTable.Column> columns = new LinkedHashMap<>();
    List<TargetTable.Key> keys = new ArrayList<>();
    for (Manifest manifest : existing) {
      Set<TargetTable.Trait> traits =
          isReplaceable(manifest) ? Set.of(TargetTable.Trait.REPLACEABLE) : Set.of();
      manifest.columns.forEach(
          (name, type) ->
              columns.putIfAbsent(name, new TargetTable.Column(type, type, false, traits)));
      if (keys.isEmpty() && !manifest.key.isEmpty()) {
        keys.add(new TargetTable.Key("key", Set.copyOf(manifest.key), true));
      }
    }
    List<StreamLedger> ledgers = all.stream().map(Manifest::ledger).toList();
    List<LedgerEntry> entries = ledgers.stream().flatMap(it -> it.entries().stream()).toList();
    return new MirrorState(
        mirror,
        existing.isEmpty() ? null : new TargetTable(mirror, columns, keys),
        fingerprint(all.get(0)),
        existing.stream().noneMatch(manifest -> manifest.hasRows),
        entries,
        ledgers.get(0).shapes(),
        shard);
  }

  static String fingerprint(Manifest manifest) {
    return List.of(manifest.columns, manifest.key, isReplaceable(manifest)).toString();
  }

  /** Whether no row will outlast the next full refresh or snapshot, or be added to. */
  private static boolean isReplaceable(Manifest manifest) {
    return manifest.onlyRefreshed || !manifest.hasRows;
  }
}
