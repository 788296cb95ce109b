package io.rowtide.smt.event;

import io.rowtide.core.batch.BatchEnvelope;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableBatch;
import io.rowtide.core.change.Unchanged;
import io.rowtide.core.envelope.FlatColumnNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** Carries a plan out on the changes of one shape. */
final class ChangeRewriter {
  private final InputTable table;
  private final Shape shape;
  private final TransformPlan plan;
  private final boolean idle;
  private final Projection projection;
  private final MaskHeaderUpdater labels;

  ChangeRewriter(TransformPlan plan, InputTable table, Shape shape) {
    this.table = table;
    this.shape = shape;
    this.plan = plan;
    idle = plan.equals(TransformPlan.none(table));
    projection = new Projection(table, shape, plan.columns());
    labels = new MaskHeaderUpdater(table, plan);
  }

  boolean takes(Shape other) {
    return shape.equals(other);
  }

  /** Whether it would leave every change as it is. */
  boolean isIdle() {
    return idle;
  }

  /** The shape of what it makes. */
  Shape shape() {
    return projection.shape();
  }

  MaskHeaderUpdater labels() {
    return labels;
  }

  /** Null if a filter drops the change, as it can only one that is in no chain. */
  @Nullable Change rewrite(Change change) {
    TransformPlan.ChangeFilter filter = plan.filter();
    Change filtered = filter == null || change.op() == Op.TRUNCATE ? change : filter.apply(change);
    return filtered == null ? null : projection.apply(filtered);
  }

  BatchEnvelope rewrite(BatchEnvelope batch) {
    if (idle) {
      return batch;
    }
    FlatColumnNames flat = batch.flat();
    if (flat != null) {
      flat.requireAbsentFrom(shape());
    }
    List<Change> changes = new ArrayList<>(batch.changes().size());
    for (Change change : batch.changes()) {
      changes.add(Objects.requireNonNull(rewrite(change)));
    }
    return new BatchEnvelope(
        batch.origin(), new TableBatch(shape(), changes), labels.relabel(batch.hidden()), flat);
  }

  /** The delete of a key, whose cells are given in the key's order. */
  Change delete(List<@Nullable Object> key) {
    @Nullable Object[] cells = new Object[shape.columns().size()];
    for (int i = 0; i < key.size(); i++) {
      cells[shape.key().get(i)] = key.get(i);
    }
    return projection.apply(Change.of(shape, Op.DELETE, new Row(cells), null, 0));
  }

  /** A plain row has no list of its unchanged cells, and only text can stand in for one. */
  void requirePlaceholders(Row rewritten) {
    for (int i = 0; i < rewritten.size(); i++) {
      OutputColumn column = plan.columns().get(i);
      if (rewritten.cell(i) == Unchanged.CELL
          && column.formula() != null
          && column.type().kind().connectType() != Schema.Type.STRING) {
        throw FatalTransformError.unchanged("The new type of " + column.name(), table.id());
      }
    }
  }
}
