package io.rowtide.source.method.query.plan;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Problems;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Predicate;

/** Finds the tables that query capture reads, each with its plan. */
public interface PollingCatalog {
  /** When validating, slips in the settings are problems too. */
  List<PollingPlan> find(Problems problems, boolean validating) throws SQLException;

  /** Says that a read has found a table to be other than it was described. */
  default void outdate() {}

  /** Whether it has learnt by itself of a change to some table, since this was last asked. */
  default boolean takeChanged() {
    return false;
  }

  /** Says that a table is held. That is said again at each check, for as long as it lasts. */
  default void held(TableId table) {}

  /** Reports what makes a table slow to poll. */
  default void checkIndex(PollingPlan plan, Problems problems) throws SQLException {}

  /** Waits until the plans that are found next can give every row of these tables. */
  default void prepareReading(Predicate<TableId> chosen) {}
}
