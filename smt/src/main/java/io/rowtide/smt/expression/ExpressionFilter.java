package io.rowtide.smt.expression;

import dev.cel.common.types.SimpleType;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.rule.Rule;
import io.rowtide.core.rule.TransformRules;
import io.rowtide.core.type.Kind;
import io.rowtide.smt.event.FatalTransformError;
import io.rowtide.smt.event.InputColumn;
import io.rowtide.smt.event.InputTable;
import io.rowtide.smt.event.TransformPlan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns the change of a row that does not match into a delete of its key. That removes a row which
 * has stopped matching, and keeps the event's place in the chain, where its absence would be a gap.
 */
public final class ExpressionFilter implements TransformPlan.ChangeFilter {
  private static final String NO_ROW_ID = "00000000-0000-0000-0000-000000000000";

  private final InputTable table;
  private final List<BoundExpression> conditions;

  private ExpressionFilter(InputTable table, List<Rule> rules) {
    this.table = table;
    conditions =
        rules.stream().map(rule -> condition(table, new Expression(rule.action()))).toList();
  }

  /** Holds a table to all of the conditions that match it. */
  public static TransformPlan plan(InputTable table, TransformRules rules) {
    List<Rule> matching = rules.forTable(table.id());
    return matching.isEmpty() || table.keyOnly()
        ? TransformPlan.none(table)
        : TransformPlan.filtering(table, new ExpressionFilter(table, matching));
  }

  private static BoundExpression condition(InputTable table, Expression expression) {
    BoundExpression program = expression.bind(table, "The filter of " + table.id());
    if (program.type().kind() != SimpleType.BOOL.kind()) {
      throw new FatalTransformError(
          "%s gives a %s. Make it a condition, which is true or false."
              .formatted(program.purpose(), program.type().name()));
    }
    return program;
  }

  @Override
  public @Nullable Change apply(Change change) {
    Row before = change.before();
    Row after = change.after();
    if (after == null) {
      return matchedOnce(change.row()) ? change : delete(change, keyOf(change.row(), false));
    } else if (!matches(after)) {
      boolean isNew = change.op() == Op.INSERT || change.shape().key().isEmpty();
      return isNew && change.link() == null ? null : delete(change, keyOf(after, true));
    }
    // If the row has only now begun to match, the mirror has no values to keep.
    if (change.op() == Op.UPDATE
        && after.isPartial()
        && !conditions.stream().allMatch(BoundExpression::readsOnlyKey)) {
      throw FatalTransformError.unchanged(
          "A row that may have just begun to match its filter", table.id());
    }
    return before == null || matchedOnce(before) ? change : with(change, change.op(), null, after);
  }

  private boolean matches(Row row) {
    for (BoundExpression condition : conditions) {
      if (!Boolean.TRUE.equals(condition.evaluate(row))) {
        return false;
      }
    }
    return true;
  }

  /** An old row may be partial. If it cannot be judged, it is withheld. */
  private boolean matchedOnce(Row old) {
    try {
      return matches(old);
    } catch (FatalTransformError unknown) {
      return false;
    }
  }

  /** A row's id would confirm a guess at its cells, and one that does not match never did. */
  private Row keyOf(Row row, boolean blankRowId) {
    @Nullable Object[] cells = new Object[row.size()];
    for (InputColumn column : table.columns()) {
      if (column.inKey()) {
        boolean blank = blankRowId && column.isRowId() && column.type().kind() == Kind.UUID;
        cells[column.index()] = blank ? NO_ROW_ID : row.cell(column.index());
      }
    }
    return new Row(cells);
  }

  private static Change delete(Change change, Row key) {
    return with(change, Op.DELETE, key, null);
  }

  private static Change with(Change change, Op op, @Nullable Row before, @Nullable Row after) {
    return new Change(
        change.shape(),
        op,
        before,
        after,
        change.sourceTimeMs(),
        change.link(),
        change.endsSnapshot());
  }
}
