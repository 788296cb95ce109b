package io.rowtide.smt.event;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.Unchanged;
import io.rowtide.core.envelope.RecordFormat;
import io.rowtide.core.envelope.RecordWriter;
import java.util.List;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** Carries a plan out on one topic's records of one shape and format. */
final class RecordRewriter {
  private final InputTable table;
  private final Shape shape;
  private final TransformPlan plan;
  private final boolean idle;
  private final boolean plain;
  private final Projection projection;
  private final RecordWriter writer;
  private final MaskHeaderUpdater labels;

  RecordRewriter(
      TransformPlan plan, InputTable table, Shape shape, RecordFormat format, String topic) {
    this.table = table;
    this.shape = shape;
    this.plan = plan;
    idle = plan.equals(TransformPlan.none(table));
    plain = format instanceof RecordFormat.Plain;
    projection = new Projection(table, shape, plan.columns());
    writer = format.writer(projection.shape(), topic);
    labels = new MaskHeaderUpdater(table, plan);
  }

  <R extends ConnectRecord<R>> @Nullable R rewrite(R record, Change change) {
    if (idle) {
      return record;
    }
    TransformPlan.ChangeFilter filter = plan.filter();
    Change filtered = filter == null || change.op() == Op.TRUNCATE ? change : filter.apply(change);
    if (filtered == null) {
      return null;
    }
    Change projected = projection.apply(filtered);
    if (plain && projected.row().isPartial()) {
      requirePlaceholders(projected.row());
    }
    R written = writer.writeLazily(record, projected);
    labels.relabel(written);
    return written;
  }

  /** The tombstone of a key, whose cells are given in the key's order. */
  <R extends ConnectRecord<R>> R tombstone(R record, List<@Nullable Object> key) {
    if (idle) {
      return record;
    }
    @Nullable Object[] cells = new Object[shape.columns().size()];
    for (int i = 0; i < key.size(); i++) {
      cells[shape.key().get(i)] = key.get(i);
    }
    Change delete = Change.of(shape, Op.DELETE, new Row(cells), null, 0);
    return writer.tombstone(record, projection.apply(delete));
  }

  /** A plain row has no list of its unchanged cells, and only text can stand in for one. */
  private void requirePlaceholders(Row row) {
    for (int i = 0; i < row.size(); i++) {
      OutputColumn column = plan.columns().get(i);
      if (row.cell(i) == Unchanged.CELL
          && column.formula() != null
          && column.type().kind().connectType() != Schema.Type.STRING) {
        throw FatalTransformError.unchanged("The new type of " + column.name(), table.id());
      }
    }
  }
}
