package io.rowtide.smt.event;

import io.rowtide.core.change.Change;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a transform does to one version of a table.
 *
 * @param filter null if every change stays what it is
 */
public record TransformPlan(List<OutputColumn> columns, @Nullable ChangeFilter filter) {

  /** Replaces a change that has a row. It may drop only one that is in no chain. */
  public interface ChangeFilter {
    @Nullable Change apply(Change change);
  }

  public static TransformPlan of(List<OutputColumn> columns) {
    return new TransformPlan(columns, null);
  }

  /** Gives each column one successor. */
  public static TransformPlan mapping(
      InputTable table, Function<InputColumn, OutputColumn> successor) {
    return of(table.columns().stream().map(successor).toList());
  }

  public static TransformPlan filtering(InputTable table, ChangeFilter filter) {
    return new TransformPlan(none(table).columns(), filter);
  }

  public static TransformPlan none(InputTable table) {
    return mapping(table, OutputColumn::same);
  }
}
