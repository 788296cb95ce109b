package io.rowtide.source.engine.mysql.log;

import io.rowtide.core.change.TableId;
import io.rowtide.source.engine.mysql.binlog.BinlogEvent;
import io.rowtide.source.engine.mysql.binlog.BinlogEventKind;
import io.rowtide.source.engine.mysql.binlog.BinlogTableMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An XA transaction is logged when it is prepared, and its commit or rollback comes later. Its
 * events wait here until then, as far as they fit.
 */
final class MySqlXaTransactions {
  /** For each transaction, so that a replay decides the same. */
  private static final long MOST_BYTES = 1 << 20;

  /** A transaction's events, or if they did not fit, only the tables that it wrote. */
  static final class HeldTransaction {
    final Set<TableId> tables = new HashSet<>();
    final List<BinlogEvent> events = new ArrayList<>();
    boolean whole = true;
    private long bytes;
  }

  private final Map<String, HeldTransaction> prepared = new HashMap<>();
  private @Nullable HeldTransaction open;
  private String openId = "";

  void start() {
    open = new HeldTransaction();
  }

  void discard() {
    open = null;
  }

  void name(String id) {
    openId = id;
  }

  /** Returns false, and holds nothing, outside an XA transaction. */
  boolean hold(BinlogEvent event) {
    if (open == null) {
      return false;
    }
    if (event.kind() == BinlogEventKind.TABLE_MAP) {
      open.tables.add(new BinlogTableMap(event).table());
    }
    open.bytes += event.size();
    open.whole &= open.bytes <= MOST_BYTES;
    if (open.whole) {
      open.events.add(event);
    }
    return true;
  }

  /** Leaves the open transaction, if there is one, to a snapshot. */
  void giveUp() {
    if (open != null) {
      open.whole = false;
    }
  }

  /** Ends the first phase, and returns the transaction's id. */
  String prepare() {
    if (open != null) {
      prepared.put(openId, open);
      open = null;
    }
    return openId;
  }

  /** Empty if it was prepared before this stream began. */
  Optional<HeldTransaction> take(String id) {
    return Optional.ofNullable(prepared.remove(id));
  }
}
