package io.rowtide.sink.apply;

import static io.rowtide.sink.store.MetadataColumns.SEQ;

import io.rowtide.core.Digest;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.settings.TargetName;
import io.rowtide.sink.store.MirrorState;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.NamingRules;
import io.rowtide.sink.store.StoreException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a table from being its own mirror. Events name their engine, database and table, but not
 * their server, and a mirror on another server often has all those names. So the names alone only
 * raise the suspicion.
 */
final class SelfMirrorGuard {
  private final TableId mirror;

  private SelfMirrorGuard(TableId mirror) {
    this.mirror = mirror;
  }

  /**
   * Empty if the mirror cannot be the table that the events come from. Blocks if the target has the
   * slot or a trigger of the very source that sent them.
   */
  static Optional<SelfMirrorGuard> suspect(
      MirrorStore store, MirrorState state, TableId source, @Nullable SourceInfo origin)
      throws StoreException {
    if (origin == null
        || state.table() == null
        || !hasSameName(state.id(), source, store.names())) {
      return Optional.empty();
    }
    Optional<List<String>> objects = store.captureObjects(state.id(), origin);
    SelfMirrorGuard guard = new SelfMirrorGuard(state.id());
    String prefix = origin.prefix();
    for (String name : objects.orElse(List.of())) {
      if (name.equals("rowtide_" + prefix)
          || name.endsWith("_" + Digest.hex(8, prefix))
          || name.contains("_" + Digest.hex(6, prefix) + "_")) {
        throw guard.refusal(
            "the target has %s, through which the source %s captures it".formatted(name, prefix));
      }
    }
    return objects.map(unused -> guard);
  }

  static boolean hasSameName(TableId mirror, TableId source, NamingRules names) {
    return names.tableIdentity(mirror.toString()).equals(names.tableIdentity(source.toString()));
  }

  /** Blocks if the columns that the sink gave the mirror have come back in the source's events. */
  void refuseIfEchoed(List<SchemaColumn> last, Shape shape) {
    if (!last.isEmpty()
        && last.stream().noneMatch(column -> column.sourceName().equals(SEQ))
        && shape.columns().stream().anyMatch(column -> column.name().equals(SEQ))) {
      throw refusal(
          "the source's events have gained the column _seq, which the sink added to the mirror");
    }
  }

  private TableBlockedException refusal(String evidence) {
    return new TableBlockedException(
        FaultKind.UNUSABLE_MIRROR,
        null,
        "Cannot mirror %s into itself: %s. Leave the table as it is.".formatted(mirror, evidence),
        Remedy.of(RemedyStep.manual("point the sink at another database")),
        Remedy.of(TargetName.another()));
  }
}
