package io.rowtide.sink.apply;

import static io.rowtide.sink.settings.SinkSettings.SHARD_COLUMN;
import static io.rowtide.sink.settings.SinkSettings.SHARD_VALUE;
import static io.rowtide.sink.settings.SinkSettings.WRITE_MODE;

import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.LedgerStatus;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.settings.ShardValue;
import io.rowtide.sink.settings.TargetName;
import io.rowtide.sink.store.MirrorState;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.Shard;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.store.TargetTable;
import java.util.List;

/**
 * Decides whether a shard may join a mirror. The other shards' entries are read only until it has
 * written there, so that the work of a mirror's shards does not grow with their square.
 *
 * @param store that of whole mirrors
 */
record SharedMirrorGuard(MirrorStore store, Settings settings, StreamPartition stream) {
  /** Takes the shard's own state, and passes any mirror that is not shared. */
  void check(MirrorState state) throws StoreException {
    Shard shard = state.shard().orElse(null);
    if (shard == null) {
      return;
    }
    requireValue(shard);
    TargetTable table = state.table();
    if (table != null && !shard.isColumnOf(table, store.names())) {
      throw refusal(
          state,
          "that table has no column %s to tell its shards apart.".formatted(shard.column()),
          Remedy.when("To leave it alone", TargetName.another()),
          Remedy.when(
              "If it is a shared mirror",
              RemedyStep.sinkSetting(SHARD_COLUMN, "<the first column of its key>")),
          Remedy.when(
              "To have it made anew",
              RemedyStep.manual("rename or drop that table"),
              RemedyStep.RESNAPSHOT));
    }
    String mode = settings.get(WRITE_MODE, stream.table()).word();
    if (state.entries().stream().noneMatch(entry -> mode.equals(entry.contents().mode()))) {
      checkOthers(state, store.state(state.id()));
    }
  }

  private void requireValue(Shard shard) {
    if (shard.value().isEmpty() || shard.value().length() > ShardValue.LONGEST) {
      throw new TableBlockedException(
          FaultKind.UNUSABLE_MIRROR,
          stream.table(),
          "The shard of %s would have the value '%s'. A value has 1 to %s characters."
              .formatted(stream.table(), shard.value(), ShardValue.LONGEST),
          Remedy.of(RemedyStep.sinkSetting(SHARD_VALUE, "<another value>")));
    }
  }

  private void checkOthers(MirrorState own, MirrorState whole) {
    List<LedgerEntry> shards =
        whole.entries().stream()
            .filter(entry -> entry.stream().isShard() && entry.contents().owned())
            .toList();
    for (LedgerEntry entry : shards) {
      StreamPartition other = entry.stream();
      String mode = entry.contents().mode();
      if (other.topic().equals(stream.topic())
          && other.table().equals(stream.table())
          && !other.name().equals(stream.name())
          && !entry.status().is(LedgerStatus.RELEASED)) {
        throw refusal(
            own,
            "its rows are there already, as the shard %s.".formatted(other.name()),
            Remedy.of(RemedyStep.sinkSetting(SHARD_VALUE, other.name())),
            Remedy.when("To begin anew", TargetName.another(), RemedyStep.RESNAPSHOT));
      } else if (mode != null
          && !other.name().equals(stream.name())
          && !whole.empty()
          && !mode.equals(settings.get(WRITE_MODE, stream.table()).word())) {
        throw refusal(
            own,
            "its shard %s was written with %s=%s, and a mirror has one write mode."
                .formatted(other.name(), WRITE_MODE.key(), mode),
            Remedy.of(RemedyStep.sinkSetting(WRITE_MODE, mode)),
            Remedy.of(TargetName.another()));
      }
    }
    if (whole.empty() || !shards.isEmpty()) {
      return;
    } else if (whole.isOwned()) {
      // An entry of ours would hold that mirror's own stream up.
      throw refusal(
          own, "that table is the mirror of one table alone.", Remedy.of(TargetName.another()));
    } else if (own.entryOf(stream).isPresent()) {
      throw MirrorOwnership.foreign(store.forShard(own.shard()), own.id(), stream.table());
    }
  }

  private TableBlockedException refusal(MirrorState state, String cause, Remedy... remedies) {
    return new TableBlockedException(
        FaultKind.UNUSABLE_MIRROR,
        stream.table(),
        "Cannot mirror %s into %s as the shard %s: %s"
            .formatted(stream.table(), state.id(), stream.name(), cause),
        remedies);
  }
}
