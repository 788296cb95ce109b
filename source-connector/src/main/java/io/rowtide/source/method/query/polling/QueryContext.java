package io.rowtide.source.method.query.polling;

import io.rowtide.source.method.query.PolledSource;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/** What scans share on one connection: the clock, the open transactions, and who is streaming. */
final class QueryContext {
  private final PolledSource source;
  private final OpenTransactions transactions;

  /** The scans that hold a transaction open between pages: at most one poll, and one other. */
  private final Set<ScanQuery> streaming = new HashSet<>();

  QueryContext(PolledSource source) {
    this.source = source;
    transactions = new OpenTransactions(source);
  }

  long now() {
    return source.clockMicros();
  }

  OpenTransactions transactions() {
    return transactions;
  }

  /**
   * A scan that streams keeps its turn until it has ended. It shows an older state than a new read
   * would, so any other scan of its table waits too.
   */
  boolean mustWait(ScanQuery scan) {
    return !streaming.contains(scan)
        && streaming.stream()
            .anyMatch(open -> open.isPoll() == scan.isPoll() || open.table.equals(scan.table));
  }

  void setStreaming(ScanQuery scan, boolean isStreaming) {
    if (isStreaming) {
      streaming.add(scan);
    } else {
      streaming.remove(scan);
    }
  }

  /** Ends the transactions of some of the scans that stream. Returns those scans. */
  List<ScanQuery> closeStreams(Predicate<ScanQuery> which) throws SQLException {
    List<ScanQuery> closed = streaming.stream().filter(which).toList();
    for (ScanQuery scan : closed) {
      streaming.remove(scan);
      Objects.requireNonNull(scan.pages).close();
    }
    return closed;
  }
}
