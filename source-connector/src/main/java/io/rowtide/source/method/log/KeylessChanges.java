package io.rowtide.source.method.log;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.TableBatch;
import io.rowtide.core.change.TableId;
import io.rowtide.source.catalog.ColumnEdit;
import io.rowtide.source.catalog.TableRefusal;
import io.rowtide.source.partition.PartitionDdl;
import java.sql.SQLException;
import java.util.List;

/**
 * Keeps tables with no key out of the stream. Whatever the log has on one only says that it has
 * been written, so nothing there can stop the table, or restart a read of it.
 */
record KeylessChanges(LogListener keyed, RefreshScheduler refreshes) implements LogListener {
  @Override
  public void changed(Change change, long log, long ordinal) {
    if (change.shape().key().isEmpty()) {
      refreshes.noteWrite(change.shape().table());
    } else {
      keyed.changed(change, log, ordinal);
    }
  }

  @Override
  public void read(TableBatch batch) {
    keyed.read(batch);
  }

  @Override
  public void needsSnapshot(TableId table, String reason) {
    if (!refreshes.noteWrite(table)) {
      keyed.needsSnapshot(table, reason);
    }
  }

  @Override
  public void partitionsAltered(TableId table, PartitionDdl ddl) {
    if (!refreshes.noteWrite(table)) {
      keyed.partitionsAltered(table, ddl);
    }
  }

  @Override
  public void partitionLost(TableId table, long partition) {
    if (!refreshes.noteWrite(table)) {
      keyed.partitionLost(table, partition);
    }
  }

  @Override
  public void needsComparison(TableId table) {
    if (!refreshes.noteWrite(table)) {
      keyed.needsComparison(table);
    }
  }

  @Override
  public void columnsEdited(TableId table, List<ColumnEdit> edits, long log) {
    keyed.columnsEdited(table, edits, log);
  }

  @Override
  public void mayHaveChanged(TableId table) {
    if (!refreshes.noteWrite(table)) {
      keyed.mayHaveChanged(table);
    }
  }

  @Override
  public void cannotCarry(TableId table, TableRefusal refusal) {
    if (!refreshes.noteWrite(table)) {
      keyed.cannotCarry(table, refusal);
    }
  }

  @Override
  public boolean isHeld(TableId table) {
    return keyed.isHeld(table);
  }

  @Override
  public void catalogChanged() throws SQLException {
    keyed.catalogChanged();
  }
}
