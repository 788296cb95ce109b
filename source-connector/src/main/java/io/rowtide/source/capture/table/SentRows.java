package io.rowtide.source.capture.table;

import io.rowtide.source.capture.offset.TableState;

/**
 * The checksum of the rows that a table with no key last sent, which spares sending them again.
 *
 * <p>One from an offset holds only until the table is next written. The task that stored it may
 * have gone on to send other rows, and the table may since have changed back.
 */
public final class SentRows {
  private String checksum;
  private String writeCounter;
  private boolean fromOffset = true;

  SentRows(TableState.Digests stored) {
    checksum = stored.rows();
    writeCounter = stored.writeCounter();
  }

  /** As {@link TableState.Digests#rows} has it. */
  public String checksum() {
    return checksum;
  }

  /** Whether it is known which rows the sinks have. */
  public boolean areKnown() {
    return !checksum.isEmpty() && !checksum.equals(TableState.Digests.UNKNOWN_ROWS);
  }

  /** What the database's count of the table's writes was before those rows were last read. */
  public String writeCounter() {
    return writeCounter;
  }

  /** Notes that Kafka has rows with this checksum as the table's latest. */
  public void sent(String rowsChecksum) {
    checksum = rowsChecksum;
    fromOffset = false;
  }

  public void setWriteCounter(String counter) {
    writeCounter = counter;
  }

  /** Notes that the table has been written, or may have been. */
  public void written() {
    if (fromOffset) {
      forget();
    }
  }

  public void forget() {
    checksum = TableState.Digests.UNKNOWN_ROWS;
  }

  /** For a table that now has a key. */
  public void clear() {
    checksum = "";
  }
}
