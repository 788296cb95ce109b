package io.rowtide.source.method.query.job;

import io.rowtide.source.method.query.QueryTable;
import io.rowtide.source.read.CursorBounds;
import io.rowtide.source.read.Page;
import io.rowtide.source.read.TableUnavailable;
import java.sql.SQLException;
import java.util.List;

/**
 * Reads the rows whose version is past the watermark, and below any that may yet be committed. So
 * none can come late, and nothing is read twice.
 */
final class VersionPoll extends QueryJob {
  private final QueryTable.Versions versions;
  private long end;

  VersionPoll(PolledTable table, Work work, QueryTable.Versions versions) {
    super(table, work);
    this.versions = versions;
  }

  @Override
  Outcome step() throws SQLException, TableUnavailable {
    if (reading == null) {
      end = versions.oldestOpen();
      if (end == table.watermark().stored()) {
        return end();
      }
      CursorBounds bounds = table.plan().requireCursor().between(table.watermark().stored(), end);
      reading = new PagedRead(table, table.plan().cursorOrder(), bounds, List.of());
    }
    Page page = reading.next();
    page.rows().forEach(this::emitIfChanged);
    return page.next() == null ? end() : Outcome.WORKED;
  }

  private Outcome end() {
    table.startWatermarkAt(end);
    table.agenda().polled(beganMicros);
    return Outcome.DONE;
  }
}
