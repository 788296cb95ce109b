package io.rowtide.sink;

import io.rowtide.core.change.TableId;
import io.rowtide.sink.apply.Applier;
import io.rowtide.sink.ledger.Contents;
import io.rowtide.sink.ledger.LedgerScan.Found;
import io.rowtide.sink.store.jdbc.dialect.Session;
import java.sql.SQLException;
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

  /** Has each applier survey its mirror, if the ledger's word for its rows is no longer true. */
  void next(Session session, Map<Found, Applier> quiet) throws SQLException {
    long nowMs = System.currentTimeMillis();
    restsUntilMs.values().removeIf(until -> until < nowMs);
    List<Found> chosen = quiet.keySet().stream().skip(turn).limit(MOST_IN_A_ROUND).toList();
    turn = turn + MOST_IN_A_ROUND < quiet.size() ? turn + MOST_IN_A_ROUND : 0;
    for (Found found : chosen) {
      try {
        Applier applier = Objects.requireNonNull(quiet.get(found));
        if (!restsUntilMs.containsKey(found.mirror())
            && differs(session, found, applier.lane().allowsGaps())) {
          applier.recheck();
        }
      } catch (SQLException failure) {
        log.info(
            "Cannot look at the mirror {} now: {}",
            found.mirror(),
            session.database().describe(failure));
        session.connection().rollback();
        restsUntilMs.put(found.mirror(), nowMs + REST_MS);
      }
      session.connection().rollback();
    }
  }

  /** Where gaps are allowed, a mirror may be a queue that someone drains. */
  private static boolean differs(Session session, Found found, boolean gapsAllowed)
      throws SQLException {
    Contents contents = found.entry().contents();
    if (!contents.owned()) {
      return false;
    } else if (!session.exists(found.mirror())) {
      return true;
    }
    // Other partitions may have written the rows of a table that has no chain.
    return !gapsAllowed
        && (contents.hasRows() || found.entry().progress().mark() != null)
        && session.hasRow(found.mirror()) != contents.hasRows();
  }
}
