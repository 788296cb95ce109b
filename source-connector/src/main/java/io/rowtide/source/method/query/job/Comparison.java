package io.rowtide.source.method.query.job;

import io.rowtide.core.change.Row;
import io.rowtide.source.read.Page;
import io.rowtide.source.read.TableUnavailable;
import java.sql.SQLException;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads every row, emits those that differ from the index, then deletes those that it did not see.
 */
final class Comparison extends QueryJob {
  private static final Logger log = LoggerFactory.getLogger(Comparison.class);

  private boolean sweeping;
  private long changed;
  private long deleted;

  Comparison(PolledTable table, Work work) {
    super(table, work);
  }

  @Override
  Outcome step() throws SQLException, TableUnavailable {
    if (reading == null) {
      requireKeys();
      table.index().beginPass();
      reading = new PagedRead(table, table.plan().shape().key(), null, List.of());
    }
    if (!sweeping) {
      Page page = reading.next();
      for (Row row : page.rows()) {
        changed += emitIfChanged(row) ? 1 : 0;
      }
      sweeping = page.next() == null;
      return Outcome.WORKED;
    }
    boolean keeps = table.plan().keepsDeletedRows();
    if (!table.index().sweep(table.pageSize().rows(), key -> delete(key, keeps))) {
      return Outcome.WORKED;
    }
    log.info(
        "Comparison of {} took {} ms, and found {} rows changed and {} deleted.",
        table.plan().id(),
        (work.now() - beganMicros) / 1000,
        changed,
        deleted);
    table.agenda().scanned(beganMicros, work.now(), beganMicros);
    if (!table.captured().hasShownColumns()) {
      // An empty table has no row to show its new columns, but its snapshot is one event.
      table.captured().resumeAt(List.of());
      table.agenda().demandScan();
    }
    return Outcome.DONE;
  }

  private void delete(Row key, boolean keeps) {
    deleted++;
    if (!keeps) {
      deleteKey.accept(key);
    }
  }
}
