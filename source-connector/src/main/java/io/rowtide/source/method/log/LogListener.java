package io.rowtide.source.method.log;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.TableBatch;
import io.rowtide.core.change.TableId;
import io.rowtide.source.catalog.ColumnEdit;
import io.rowtide.source.catalog.TableRefusal;
import io.rowtide.source.partition.PartitionDdl;
import java.sql.SQLException;
import java.util.List;

/** Takes what an engine finds in its log, for tables of the last catalog. */
public interface LogListener {
  /** A change, whose place is the same on every replay and after that of the one before. */
  void changed(Change change, long log, long ordinal);

  /** Changes that were learnt by reading the rows as they are now. */
  void read(TableBatch batch);

  /** The log shows that the table's rows changed in a way that it does not spell out. */
  void needsSnapshot(TableId table, String reason);

  /** The log has a statement on the table's partitions. */
  void partitionsAltered(TableId table, PartitionDdl ddl);

  /** The log has rows of a partition that the table no longer has. */
  void partitionLost(TableId table, long partition);

  /**
   * The log shows a change to another table that may have cascaded to this one, or to this one if
   * it has no key.
   */
  void needsComparison(TableId table);

  /** The log shows something that could have changed the table, though it seldom does. */
  void mayHaveChanged(TableId table);

  /** The log shows a statement that edits columns, at a place that is the same on every replay. */
  void columnsEdited(TableId table, List<ColumnEdit> edits, long log);

  /** The log holds a change that cannot be carried exactly. A snapshot takes its place. */
  void cannotCarry(TableId table, TableRefusal refusal);

  /** The same, given a text as {@link TableRefusal#unreadable} takes it. */
  default void cannotCarry(TableId table, String reason) {
    cannotCarry(table, uncarried(reason));
  }

  static TableRefusal uncarried(String reason) {
    return TableRefusal.unreadable("a change cannot be carried: " + reason);
  }

  /** Whether the table's changes only pass, so that there is no use in reading its rows. */
  default boolean isHeld(TableId table) {
    return false;
  }

  /** The log shows a definition that the last catalog lacks. Returns once that is checked anew. */
  void catalogChanged() throws SQLException;
}
