package io.rowtide.sink.apply;

import static io.rowtide.sink.settings.SinkSettings.SHARD_COLUMN;
import static io.rowtide.sink.settings.SinkSettings.SHARD_VALUE;
import static io.rowtide.sink.settings.SinkSettings.TARGET_TABLE;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.settings.TargetName;
import io.rowtide.sink.store.MirrorState;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.store.TargetRemedy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Which table is a stream's mirror. It is never another stream's, or a user's, by accident. */
public final class MirrorOwnership {

  private MirrorOwnership() {}

  /** Takes the topic's name after transforms. */
  public static TableId mirrorOf(
      MirrorStore store, Settings settings, TableId source, String routedTopic)
      throws StoreException {
    TableId mirror = named(store, settings, source, routedTopic);
    if (store.names().isReserved(mirror.name())) {
      throw new TableBlockedException(
          FaultKind.UNUSABLE_MIRROR,
          source,
          "Cannot mirror %s into %s, which is a name of the sink's own.".formatted(source, mirror),
          Remedy.of(RemedyStep.EXCLUDE_TABLE),
          Remedy.of(TargetName.another()));
    }
    return mirror;
  }

  /** The same, even if it is a name that no mirror may have. */
  static TableId named(MirrorStore store, Settings settings, TableId source, String routedTopic)
      throws StoreException {
    TableId named = settings.get(TARGET_TABLE, source).resolve(source, routedTopic);
    Optional<String> schema = schemaOf(store, named.schema());
    if (schema.isEmpty()) {
      throw new TableBlockedException(
          FaultKind.UNUSABLE_MIRROR,
          source,
          "The connection has no current schema to put the mirror of %s in.".formatted(source),
          Remedy.of(
              RemedyStep.manual("create the schema that it asks for, and let the user use it")),
          Remedy.of(RemedyStep.sinkSetting(TARGET_TABLE, "<schema>.{table}")));
    }
    return new TableId(schema.get(), store.names().fit(named.name()));
  }

  /** The schema that a mirror's name has, or else the store's current one. */
  public static Optional<String> schemaOf(MirrorStore store, String named) throws StoreException {
    return named.isEmpty() ? store.currentSchema() : Optional.of(store.names().fit(named));
  }

  static void refuseRivals(MirrorStore store, MirrorState state, StreamPartition stream) {
    for (LedgerEntry entry : state.entries()) {
      StreamPartition owner = entry.stream();
      if (owner.isShard() && !stream.isShard()) {
        throw new TableBlockedException(
            FaultKind.UNUSABLE_MIRROR,
            stream.table(),
            "Cannot mirror %s of topic %s into %s, which several tables share as shards."
                .formatted(stream.table(), stream.topic(), state.id()),
            Remedy.when(
                "To join them",
                RemedyStep.sinkSetting(SHARD_COLUMN, "<the first column of its key>")),
            Remedy.of(TargetName.another()));
      } else if (!owner.in(stream.partition()).equals(stream)) {
        throw rivalry(store, state.id(), stream, owner);
      }
    }
  }

  private static TableBlockedException rivalry(
      MirrorStore store, TableId mirror, StreamPartition stream, StreamPartition owner) {
    boolean oneSchema = owner.table().schema().equals(stream.table().schema());
    String value =
        !oneSchema ? "{schema}" : owner.table().equals(stream.table()) ? "{prefix}" : "{table}";
    List<Remedy> remedies = new ArrayList<>();
    remedies.add(
        Remedy.when(
            "To tell them apart",
            stream.isShard()
                ? RemedyStep.sinkSetting(SHARD_VALUE, value)
                : RemedyStep.sinkSetting(
                    TARGET_TABLE, oneSchema ? "{topic}" : "{schema}_{table}")));
    remedies.add(
        Remedy.when(
            "If the one replaces the other",
            RemedyStep.manual("stop reading the old topic"),
            RemedyStep.targetSql(store.statements(new TargetRemedy.Reassign(mirror, stream)))));
    if (!stream.isShard()) {
      remedies.add(
          Remedy.when(
              "To have both in one table",
              RemedyStep.manual(
                  "set %s for both, and %s to %s, under a new mirror's name"
                      .formatted(SHARD_COLUMN.key(), SHARD_VALUE.key(), value)),
              RemedyStep.RESNAPSHOT));
    }
    String place = StreamPartition.placeOf(stream.name(), mirror);
    String cause =
        "Cannot mirror %s of topic %s into %s, which mirrors %s of topic %s."
            .formatted(stream.table(), stream.topic(), place, owner.table(), owner.topic());
    return new TableBlockedException(
        new Fault(FaultKind.UNUSABLE_MIRROR, stream.table(), cause, remedies));
  }

  static TableBlockedException foreign(MirrorStore store, TableId mirror, TableId source) {
    String caution =
        SelfMirrorGuard.hasSameName(mirror, source, store.names())
            ? "It may be the source table itself, so check which database the sink connects to."
            : "Something else may be using it.";
    return new TableBlockedException(
        FaultKind.UNUSABLE_MIRROR,
        source,
        "Cannot mirror %s into %s: that table has rows, and the ledger does not know it. %s"
            .formatted(source, mirror, caution),
        Remedy.when("To leave it alone", TargetName.another()),
        Remedy.when(
            "Only if it is a copy, whose rows may be deleted where the source lacks them",
            RemedyStep.targetSql(store.statements(new TargetRemedy.HandOver(mirror)))));
  }
}
