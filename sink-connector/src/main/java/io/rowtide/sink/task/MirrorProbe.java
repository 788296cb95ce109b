package io.rowtide.sink.task;

import io.rowtide.core.change.TableId;
import io.rowtide.sink.apply.StreamApplier;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.MirrorContents;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.RowPredicate;
import io.rowtide.sink.store.StoreException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks whether quiet mirrors still have their rows. With many, they take turns. */
final class MirrorProbe {
  private static final Logger log = LoggerFactory.getLogger(MirrorProbe.class);
  private static final int MOST_IN_A_ROUND = 250;

  /** A locked mirror keeps the whole task waiting, so one that has failed is left for a while. */
  private static final long REST_MS = 300_000;

  private final Map<TableId, Long> restsUntilMs = new HashMap<>();
  private int turn;

  boolean hasMore() {
    return turn > 0;
  }

  /** Has each applier read its mirror's state, if the ledger's word for its rows is not true. */
  void next(MirrorStore store, Map<LedgerEntry, StreamApplier> quiet) throws StoreException {
    long nowMs = System.currentTimeMillis();
    restsUntilMs.values().removeIf(until -> until < nowMs);
    List<LedgerEntry> chosen = quiet.keySet().stream().skip(turn).limit(MOST_IN_A_ROUND).toList();
    turn = turn + MOST_IN_A_ROUND < quiet.size() ? turn + MOST_IN_A_ROUND : 0;
    for (LedgerEntry entry : chosen) {
      StreamApplier applier = Objects.requireNonNull(quiet.get(entry));
      try {
        if (!restsUntilMs.containsKey(entry.mirror())
            && differs(store, entry, applier.buffer().gaps().areAllowed())) {
          applier.recheck();
        }
      } catch (StoreException failure) {
        if (failure.isTransient()) {
          // This throws if the connection is what has failed.
          store.currentSchema();
          log.info("Cannot look at the mirror {} now: {}", entry.mirror(), failure.getMessage());
          restsUntilMs.put(entry.mirror(), nowMs + REST_MS);
        } else {
          // A refusal lasts. The applier meets it too, and blocks the table with the reason.
          applier.recheck();
        }
      }
    }
  }

  /** Where gaps are allowed, a mirror may be a queue that someone drains. */
  private static boolean differs(MirrorStore store, LedgerEntry entry, boolean gapsAllowed)
      throws StoreException {
    MirrorContents contents = entry.contents();
    if (!contents.owned()) {
      return false;
    } else if (!store.exists(entry.mirror())) {
      return true;
    }
    // Other partitions may have written the rows of a table that has no chain.
    return !gapsAllowed
        && (contents.hasRows() || entry.progress().mark() != null)
        && store.hasRow(entry.mirror(), RowPredicate.ANY) != contents.hasRows();
  }
}
