package io.rowtide.source.method.log;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.change.Unchanged;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.source.capture.offset.LogOffset;
import io.rowtide.source.capture.offset.ResumeFailure;
import io.rowtide.source.capture.snapshot.Chunk;
import io.rowtide.source.capture.snapshot.LogPoint;
import io.rowtide.source.catalog.CapturableTables;
import io.rowtide.source.catalog.TableRefusal;
import io.rowtide.source.read.Page;
import io.rowtide.source.read.ReadableTable;
import io.rowtide.source.read.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;

/** One table {@code (id, n, big)} and its log, in memory. Updates may leave {@code big} out. */
final class SimulatedDatabase {
  private static final TableId ID = new TableId("s", "t");
  private static final Shape SHAPE =
      Shape.keyedBy(
          ID,
          Stream.of("id", "n", "big")
              .map(name -> new Column(name, ColumnType.of(Kind.INT32)))
              .toList(),
          List.of("id"));

  private record Logged(Change change, long commit, long ordinal, boolean whole) {}

  final TreeMap<Integer, Row> rows = new TreeMap<>();
  final SimulatedPartitions partitions = new SimulatedPartitions(SHAPE, rows);
  private final List<Logged> log = new ArrayList<>();
  private long end = 1;
  private long slot;
  private long clock = 1_000_000;
  private int values;
  private Session owner;

  /** Whether the catalog refuses the table. That leaves no trace once it is over, like a grant. */
  boolean refused;

  void transact(Random random, int keys) {
    transact(random, keys, true);
  }

  /** Changes that are not whole cannot be carried. */
  void transact(Random random, int keys, boolean whole) {
    long ordinal = 0;
    for (int writes = 1 + random.nextInt(3); writes > 0; writes--) {
      Change change = write(random, random.nextInt(keys));
      log.add(new Logged(change, end, ++ordinal, whole));
    }
    end++;
  }

  private Change write(Random random, int key) {
    Row old = rows.get(key);
    Row row = new Row(key, ++values, values);
    if (random.nextInt(60) == 0) {
      rows.clear();
      return Change.of(SHAPE, Op.TRUNCATE, null, null, 0);
    } else if (old != null && random.nextInt(3) == 0) {
      return Change.of(SHAPE, Op.DELETE, rows.remove(key), null, 0);
    } else if (old != null && random.nextBoolean()) {
      row = new Row(key, values, Unchanged.CELL);
    }
    rows.put(key, old == null ? row : row.over(old));
    return Change.of(SHAPE, old == null ? Op.INSERT : Op.UPDATE, null, row, 0);
  }

  long passTime(long micros) {
    clock += micros;
    return clock;
  }

  LogSource connect() {
    return new Session();
  }

  /** When another session takes the stream, this one can still read what it had been sent. */
  private final class Session implements LogSource {
    private LogOffset at;
    private boolean skipped;
    private boolean listed;
    private long sentUpTo = Long.MAX_VALUE;

    private void take(LogOffset from) {
      if (owner != null && owner != this) {
        owner.sentUpTo = end;
      }
      owner = this;
      at = from;
    }

    @Override
    public void startAfresh() {
      slot = end;
      take(new LogOffset("", end, 0));
    }

    @Override
    public Optional<ResumeFailure> resume(LogOffset offset, boolean isFrontier) {
      skipped = slot > offset.log();
      take(skipped ? new LogOffset("", slot, 0) : offset);
      return Optional.empty();
    }

    @Override
    public boolean hasSkipped() {
      return skipped;
    }

    @Override
    public boolean poll(LogListener listener) {
      long limit = Math.min(end, sentUpTo);
      for (Logged next : log) {
        LogOffset place = new LogOffset("", next.commit(), next.ordinal());
        if (place.isAfter(at) && next.commit() < limit) {
          at = place;
          if (listed && next.whole()) {
            listener.changed(next.change(), next.commit(), next.ordinal());
          } else if (listed) {
            listener.cannotCarry(ID, "it is not whole");
          }
          // Sometimes the rest has yet to arrive, so that batches end anywhere.
          return (next.commit() + next.ordinal() + clock) % 3 != 0;
        }
      }
      at = new LogOffset("", limit, 0);
      return false;
    }

    @Override
    public ReadableTable rows(TableId table) {
      return partitions;
    }

    @Override
    public Chunk read(TableId table, List<String> after, int limit, long bytes) {
      Page page = partitions.page(Select.inOrder(SHAPE.key(), null, after, limit), limit, bytes);
      return new Chunk(SHAPE, page.rows(), page.next(), now());
    }

    @Override
    public LogPoint now() {
      long point = end;
      return () -> at.log() >= point;
    }

    @Override
    public void release(LogOffset stored) {
      if (ownsStream()) {
        slot = Math.max(slot, stored.log());
      }
    }

    @Override
    public CapturableTables checkCatalog() {
      Problems problems = new Problems();
      listed = !refused;
      if (refused) {
        TableRefusal.of("it is refused.").addTo(problems, "tables", ID);
      }
      return new CapturableTables(listed ? List.of(partitions.describe()) : List.of(), problems);
    }

    @Override
    public boolean ownsStream() {
      return owner == this;
    }

    @Override
    public LogOffset offset() {
      return at;
    }

    @Override
    public long clockMicros() {
      return ++clock;
    }

    @Override
    public SourceInfo origin() {
      return new SourceInfo("simulated", "p", "db");
    }

    @Override
    public boolean isCatalogStale() {
      return false;
    }

    @Override
    public void close() {}
  }
}
