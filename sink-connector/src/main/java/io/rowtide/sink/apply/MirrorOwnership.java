package io.rowtide.sink.apply;

import static io.rowtide.sink.settings.SinkSettings.TARGET_TABLE;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.settings.TargetName;
import io.rowtide.sink.store.MirrorState;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.NamingRules;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.store.TargetRemedy;
import java.util.Optional;

/** Which table is a stream's mirror. It is never another stream's, or a user's, by accident. */
public final class MirrorOwnership {
  private MirrorOwnership() {}

  /** Takes the topic's name after transforms. */
  public static TableId mirrorOf(
      MirrorStore store, Settings settings, TableId source, String routedTopic)
      throws StoreException {
    TableId named = settings.get(TARGET_TABLE, source).resolve(source, routedTopic);
    NamingRules names = store.names();
    String schema =
        schemaOf(store, named.schema())
            .orElseThrow(() -> new TableBlockedException(TargetName.NO_SCHEMA));
    TableId mirror = new TableId(schema, names.fit(named.name()));
    if (names.isReserved(mirror.name())) {
      throw new TableBlockedException(
          "Cannot mirror %s into %s, which is a name of the sink's own. Leave the table out, or name another mirror with %s."
              .formatted(source, mirror, overrideKey(source)));
    }
    return mirror;
  }

  /** The schema that a mirror's name has, or else the store's current one. */
  public static Optional<String> schemaOf(MirrorStore store, String named) throws StoreException {
    return named.isEmpty() ? store.currentSchema() : Optional.of(store.names().fit(named));
  }

  static void refuseRivals(MirrorStore store, MirrorState state, StreamPartition stream) {
    for (LedgerEntry entry : state.entries()) {
      StreamPartition owner = entry.stream();
      if (!owner.in(stream.partition()).equals(stream)) {
        throw new TableBlockedException(
            """
            Cannot mirror %s of topic %s into %s, which mirrors %s of topic %s. Tell them apart with %s, such as {schema}_{table} or {topic}, or with %s. If the one replaces the other, stop reading the old topic, and run this on the target:
              %s;
            Then restart the task; nothing is lost."""
                .formatted(
                    stream.table(),
                    stream.topic(),
                    state.id(),
                    owner.table(),
                    owner.topic(),
                    TARGET_TABLE.key(),
                    overrideKey(stream.table()),
                    script(store, new TargetRemedy.Reassign(state.id(), stream))));
      }
    }
  }

  static TableBlockedException foreign(MirrorStore store, TableId mirror, TableId source) {
    String caution =
        SelfMirrorGuard.hasSameName(mirror, source, store.names())
            ? "It may be the source table itself, so check where connection.url leads."
            : "Something else may be using it.";
    return new TableBlockedException(
        """
        Cannot mirror %s into %s: that table has rows, and the ledger does not know it. %s \
        To leave it alone, name another mirror with %s. Only if it is a copy, hand it over, so that rows which the source lacks are deleted, by running this on the target:
          %s;
        Then restart the task; nothing is lost."""
            .formatted(
                source,
                mirror,
                caution,
                overrideKey(source),
                script(store, new TargetRemedy.HandOver(mirror))));
  }

  private static String script(MirrorStore store, TargetRemedy remedy) {
    return String.join(";\n  ", store.statements(remedy));
  }

  private static String overrideKey(TableId source) {
    return Settings.overrideKey(TARGET_TABLE, source);
  }
}
