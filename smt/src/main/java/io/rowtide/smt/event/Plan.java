package io.rowtide.smt.event;

import io.rowtide.core.change.Change;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a transform does to one version of a table.
 *
 * @param sieve null if every change stays what it is
 */
public record Plan(List<Output> columns, @Nullable Sieve sieve) {

  /** Replaces a change that has a row. It may drop only one that is in no chain. */
  public interface Sieve {
    @Nullable Change sift(Change change);
  }

  public static Plan of(List<Output> columns) {
    return new Plan(columns, null);
  }

  /** Gives each column one successor. */
  public static Plan mapping(Table table, Function<Input, Output> successor) {
    return of(table.columns().stream().map(successor).toList());
  }

  public static Plan sifting(Table table, Sieve sieve) {
    return new Plan(none(table).columns(), sieve);
  }

  public static Plan none(Table table) {
    return mapping(table, Output::same);
  }
}
