package io.rowtide.source.capture.snapshot;

import io.rowtide.source.capture.client.SourceClient;
import io.rowtide.source.capture.table.CapturedTable;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the catalog how many rows the snapshots will read, even those that wait for their turn. */
final class RowEstimates {
  private static final Logger log = LoggerFactory.getLogger(RowEstimates.class);

  /** So that thousands of tables do not hold the first chunks up. */
  private static final int MOST_AT_ONCE = 20;

  private final SourceClient source;
  private final Set<CapturedTable> wanted = new LinkedHashSet<>();

  RowEstimates(SourceClient source) {
    this.source = source;
  }

  void request(CapturedTable table) {
    wanted.add(table);
  }

  /** Answers some of the requests. No snapshot fails for want of an estimate. */
  void fetchSome() {
    for (CapturedTable table : wanted.stream().limit(MOST_AT_ONCE).toList()) {
      wanted.remove(table);
      try {
        long rows = source.estimateRows(table.id());
        if (rows > 0) {
          table.snapshot().estimate(rows);
        }
      } catch (SQLException failure) {
        log.debug("Cannot estimate the rows of {}: error {}.", table.id(), failure.getSQLState());
        return;
      }
    }
  }
}
