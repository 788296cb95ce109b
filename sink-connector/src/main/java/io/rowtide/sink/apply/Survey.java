package io.rowtide.sink.apply;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.admit.Progress;
import io.rowtide.sink.intake.Source;
import io.rowtide.sink.ledger.Contents;
import io.rowtide.sink.ledger.Counts;
import io.rowtide.sink.ledger.Entry;
import io.rowtide.sink.ledger.Ledger;
import io.rowtide.sink.ledger.LedgerTables;
import io.rowtide.sink.ledger.Outdated;
import io.rowtide.sink.ledger.Status;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.jdbc.dialect.Session;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A mirror and its ledger entries, as found.
 *
 * @param table null if the mirror does not exist
 * @param entries one for each partition that has been seen
 */
record Survey(
    TableId id,
    @Nullable TargetTable table,
    String fingerprint,
    boolean empty,
    List<Entry> entries) {

  /**
   * Claims the mirror for a source if it is free, and forgets its marks if it has lost its rows.
   */
  static Survey take(Session session, Source source, Settings settings)
      throws SQLException, Outdated {
    TableId id = Ownership.mirrorOf(source, settings, session.dialect());
    new LedgerTables(id.schema()).ensure(session);
    Ledger ledger = new Ledger(session, id);
    List<Entry> entries = Ownership.claim(session, ledger, id, source);
    // In this order, whatever changes in between fails the next compare-and-set.
    String fingerprint = session.fingerprint(id);
    TargetTable table = session.dialect().catalog().inspect(id).orElse(null);
    boolean empty = table == null || !session.hasRow(id);
    Survey survey = new Survey(id, table, fingerprint, empty, entries);
    if (survey.hasLostRows()) {
      // Whoever drops an orphan has let it go.
      if (!ledger.release()) {
        survey.forgetMarks(ledger);
      }
      session.connection().commit();
      throw new Outdated();
    }
    if (survey.isForeign() && !ledger.read().equals(entries)) {
      // The rows may be another partition's, written just now.
      throw new Outdated();
    }
    session.connection().commit();
    return survey;
  }

  Entry entryOf(int partition) {
    return entries.stream().filter(entry -> entry.partition() == partition).findAny().orElseThrow();
  }

  /** Whether the table holds rows that the sink did not write, and was not given. */
  boolean isForeign() {
    return !empty && !isOwned();
  }

  boolean isOwned() {
    return entries.stream().anyMatch(entry -> entry.contents().owned());
  }

  private boolean hasLostRows() {
    return table == null
        ? isOwned()
        : empty && entries.stream().anyMatch(entry -> entry.contents().hasRows());
  }

  private void forgetMarks(Ledger ledger) throws SQLException, Outdated {
    long lastSeq = entries.stream().mapToLong(entry -> entry.progress().seq()).max().orElseThrow();
    Status status =
        Status.gap("The mirror was dropped or emptied. Change snapshot.version on the source.");
    for (Entry entry : entries) {
      Entry next =
          entry
              .next(Progress.lostAfter(lastSeq), Contents.UNKNOWN, entry.schemaVersion(), status)
              .readTo(entry.nextOffset())
              .with(entry.transforms().emptied());
      ledger.compareAndSet(entry, next, Counts.NONE, fingerprint);
    }
  }
}
