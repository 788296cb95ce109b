package io.rowtide.sink.store;

import io.rowtide.sink.ledger.LedgerEntry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one commit changes.
 *
 * @param entries each replaces its stream's entry in the expected state, or is added if that has
 *     none. Writes that have rows, or that check for them, have exactly one entry.
 * @param rows null if only the ledger changes
 * @param checksRows whether the store is to look if the mirror then has a row, and record that
 */
public record Writes(List<LedgerEntry> entries, @Nullable RowWrites rows, boolean checksRows) {
  public static Writes of(List<LedgerEntry> entries) {
    return new Writes(entries, null, false);
  }

  public LedgerEntry entry() {
    return entries.get(0);
  }

  /** The writes, once the store has looked whether the mirror has a row. */
  public Writes withRows(boolean found) {
    return new Writes(List.of(entry().withRows(found)), rows, false);
  }
}
