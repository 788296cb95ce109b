package io.rowtide.sink.store;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Column;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.type.MappedType;

/** The column of a range that is to be replaced, and the faults of a range that makes no sense. */
public record RangeColumn(Scope.Range range, MirrorSchema schema) {
  /** Takes whether the target has a type for an instant with an offset of its own. */
  public MirrorColumn find(boolean keepsOffsets) {
    int index =
        schema.shape().columns().stream().map(Column::name).toList().indexOf(range.column());
    if (index < 0) {
      throw unusable(
          "its events have no such column", "keep transforms from renaming or dropping it");
    }
    MirrorColumn column = schema.cells().get(index);
    if (schema.rescued().contains(column.name())) {
      throw unusable("the mirror keeps it in _rescued", "add the column to the mirror");
    } else if (column.type().hasOwnOffset() && !keepsOffsets) {
      throw unusable(
          "the mirror keeps it as text, with each value's offset",
          "map it to %s with column.types".formatted(MappedType.MICROSECONDS));
    }
    return column;
  }

  public TableBlockedException badBounds() {
    return unusable(
        "the bounds are not whole numbers, dates or timestamps of that column's type",
        "keep transforms and column.types from changing its type");
  }

  private TableBlockedException unusable(String cause, String order) {
    return new TableBlockedException(
        FaultKind.UNUSABLE_MIRROR,
        schema.shape().table(),
        "Cannot replace a range of column %s in the mirror of %s: %s."
            .formatted(range.column(), schema.shape().table(), cause),
        Remedy.of(RemedyStep.manual(order)),
        Remedy.when(
            "If the events in the topic are at fault",
            RemedyStep.manual("move the sink's offset past them"),
            RemedyStep.RESNAPSHOT));
  }
}
