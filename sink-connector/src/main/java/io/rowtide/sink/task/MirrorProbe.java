package io.rowtide.sink.task;

import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.StreamApplier;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.MirrorContents;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.RowPredicate;
import io.rowtide.sink.store.Shard;
import io.rowtide.sink.store.StoreException;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Looks whether quiet mirrors still have their rows. With many, they take turns. */
final class MirrorProbe {

  private static final int MOST_IN_A_ROUND = 250;

  private final Settings settings;
  private int turn;

  MirrorProbe(Settings settings) {
    this.settings = settings;
  }

  boolean hasMore() {
    return turn > 0;
  }

  /** Has each applier read its mirror's state, if the ledger's word for its rows is not true. */
  void next(MirrorStore store, Map<LedgerEntry, StreamApplier> quiet) throws StoreException {

    List<LedgerEntry> chosen = quiet.keySet().stream().skip(turn).limit(MOST_IN_A_ROUND).toList();
    turn = turn + MOST_IN_A_ROUND < quiet.size() ? turn + MOST_IN_A_ROUND : 0;
    for (LedgerEntry entry : chosen) {
      StreamApplier applier = Objects.requireNonNull(quiet.get(entry));
      try {
        MirrorStore own = store.forShard(Shard.of(settings, entry.stream()));
        if (differs(own, entry, applier.buffer().gaps().areAllowed())) {
          applier.recheck();
        }
      } catch (TableBlockedException obstacle) {
        applier.recheck();
      } catch (StoreException failure) {
        if (failure.isTransient()) {
          // This throws if the trouble is not the mirror's own.
          store.checkWritable();
        }
        // The applier meets it too, and holds the table for as long as it lasts.
        applier.recheck();
        if (failure.isTransient()) {
          // The others may be locked as well, and each would keep the task waiting.
          return;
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
