package io.rowtide.sink.masking;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.MaskHeader;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.store.Alteration;
import io.rowtide.sink.store.AlterationPlan;
import io.rowtide.sink.store.CellMove;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.RowPredicate;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.store.TargetRemedy;
import io.rowtide.sink.store.TargetTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** No event replaces the values of a dropped column, so one that is to be hidden must go. */
public final class KeptColumnGuard {
  private KeptColumnGuard() {}

  /** Blocks while the mirror has a kept column that the events' labels or the sink's rules hide. */
  public static void check(
      MirrorStore store,
      SinkRules rules,
      TargetTable mirror,
      MirrorSchema schema,
      Map<String, String> labels)
      throws StoreException {
    TableId table = schema.shape().table();
    SourceMasks masks = new SourceMasks(store, mirror.id(), schema.shape(), labels);
    List<Alteration> drops = new ArrayList<>();
    for (SchemaColumn column : schema.kept()) {
      if (keeps(store, mirror, schema, column.mirrorName())
          && (isLabelled(column, labels)
              || rules.wouldHide(table, column.sourceName())
              || masks.miss(column, rules.namesFrom(0, table, column.sourceName())))) {
        drops.add(new Alteration(Alteration.Action.DROP_COLUMN, column.mirrorName()));
      }
    }
    if (!drops.isEmpty()) {
      throw new TableBlockedException(
          FaultKind.HIDDEN_COLUMN,
          table,
          "The mirror %s keeps old values in %s, which the events of %s no longer have. A mask or an exclusion covers that, and cannot reach those values."
              .formatted(
                  mirror.id(),
                  drops.stream().map(Alteration::column).collect(joining(", ")),
                  table),
          Remedy.of(RemedyStep.targetSql(store.statements(removal(mirror, schema, drops)))),
          Remedy.when(
              schema.shard().isEmpty()
                  ? "If they are no secret"
                  : "If they are no secret, and no shard has the column any more",
              RemedyStep.manual("give each such column another name in the mirror")));
    }
  }

  /** A shared mirror has the column for other shards, so only this one's values count. */
  static boolean keeps(MirrorStore store, TargetTable mirror, MirrorSchema schema, String column)
      throws StoreException {
    return mirror.columns().containsKey(column)
        && (schema.shard().isEmpty()
            || store.hasRow(mirror.id(), new RowPredicate(RowPredicate.Test.NOT_NULL, column, "")));
  }

  private static TargetRemedy removal(
      TargetTable mirror, MirrorSchema schema, List<Alteration> drops) {
    return schema.shard().isEmpty()
        ? new AlterationPlan(mirror, schema, drops)
        : new TargetRemedy.MoveCells(
            mirror.id(),
            schema.shard().get(),
            drops.stream().map(Alteration::column).map(CellMove::clearing).toList());
  }

  private static boolean isLabelled(SchemaColumn column, Map<String, String> labels) {
    return labels.keySet().stream().anyMatch(column.sourceName()::equalsIgnoreCase)
        || MaskHeader.excludesById(labels, column.sourceName(), column.knownId());
  }
}
