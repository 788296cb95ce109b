package io.rowtide.source.capture.index;

import io.rowtide.core.chain.Position;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableBatch;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.h2.mvstore.Cursor;
import org.h2.mvstore.MVMap;
import org.jspecify.annotations.Nullable;

/** For each key that was sent for a table: its row's hash, and the last pass that saw it. */
public final class TableIndex {
  /** What the index held for a row's key. */
  public enum Known {
    NOTHING,
    SAME,
    DIFFERENT,
    DELETED
  }

  /** Stands for a row that the application has flagged. Every real hash is odd. */
  private static final long DELETED = 0;

  /** Stands for a row that the log gave only in part. */
  private static final long PARTIAL = 2;

  private static final int SPELLING_AT = Long.BYTES + Integer.BYTES;
  private static final byte[] NO_SPELLING = {};

  /** Leaves an entry alone that would not change, so that an idle poll writes nothing. */
  private static final MVMap.DecisionMaker<byte[]> IF_CHANGED =
      new MVMap.DecisionMaker<>() {
        @Override
        public MVMap.Decision decide(byte @Nullable [] existing, byte[] provided) {
          return Arrays.equals(existing, provided) ? MVMap.Decision.ABORT : MVMap.Decision.PUT;
        }
      };

  private final MVMap<byte[], byte[]> entries;
  private final MVMap<byte[], byte[]> counts;
  private final Map<String, String> storedBookmarks;
  private Map<String, String> bookmarks;
  private @Nullable CellBytes bytes;
  private @Nullable Shape followed;
  private Position lastScanned = Position.START;
  private boolean whole;
  private int pass;
  private long unseen;
  private byte @Nullable [] sweptTo;

  /** No key is above this. */
  private byte @Nullable [] highest;

  TableIndex(
      MVMap<byte[], byte[]> entries,
      MVMap<byte[], byte[]> counts,
      Map<String, String> bookmarks,
      boolean whole,
      int pass) {
    storedBookmarks = bookmarks;
    this.bookmarks = Map.copyOf(bookmarks);
    this.entries = entries;
    this.counts = counts;
    this.whole = whole;
    this.pass = pass;
    highest = entries.lastKey();
  }

  @SuppressWarnings("ReferenceEquality") // It is called for each change.
  public void follow(Shape shape) {
    if (shape != followed) {
      followed = shape;
      bytes = new CellBytes(shape);
    }
  }

  /** The shape that it last followed. */
  public Shape shape() {
    return Objects.requireNonNull(followed);
  }

  /** Notes an event that came of a scan, which no replay will bring again. */
  public void setLastScanned(Position position) {
    lastScanned = position;
  }

  Position lastScanned() {
    return lastScanned;
  }

  /** Whether it has every row that the mirror has, or will have once its snapshot ends. */
  public boolean isWhole() {
    return whole;
  }

  int pass() {
    return pass;
  }

  /** Starts again with a new generation, whose events it will have seen from the first. */
  public void rebuild() {
    clear();
    trust();
  }

  /** Says that it has seen a new generation's events from the first. */
  public void trust() {
    whole = true;
  }

  /** Notes changes that the stream has sent. */
  public void note(TableBatch batch) {
    follow(batch.shape());
    batch.changes().forEach(this::note);
  }

  private void note(Change change) {
    if (change.op() == Op.TRUNCATE) {
      entries.clear();
      highest = null;
      unseen = 0;
    } else if (change.op() == Op.DELETE) {
      CellBytes cells = Objects.requireNonNull(bytes);
      byte[] old =
          entries.remove(
              cells.hasSpellings() ? cells.commonKey(change.row()) : cells.key(change.row()));
      unseen -= old != null && isUnseen(old) ? 1 : 0;
    } else {
      note(change.row(), false, respelt -> {});
    }
  }

  public void clear() {
    clearEntries();
    counts.clear();
    setBookmarks(Map.of());
  }

  /**
   * What an extractor has noted of the records that were sent, such as the files that they were in.
   */
  public Map<String, String> bookmarks() {
    return bookmarks;
  }

  public void setBookmarks(Map<String, String> next) {
    bookmarks.keySet().stream()
        .filter(key -> !next.containsKey(key))
        .forEach(storedBookmarks::remove);
    next.forEach(
        (key, value) -> {
          if (!value.equals(bookmarks.get(key))) {
            storedBookmarks.put(key, value);
          }
        });
    bookmarks = Map.copyOf(next);
  }

  /** Leaves the counts of {@link #rowIds} alone, for a query that has already given some rows. */
  public void clearEntries() {
    entries.clear();
    whole = false;
    highest = null;
  }

  /** Ids for the rows of one query. Any earlier query's must be done with. */
  public RowIds rowIds(Shape keyless, List<String> identity) {
    counts.clear();
    return new RowIds(keyless, identity, counts);
  }

  /**
   * Notes a row as it is now. For one that is flagged as deleted, only that matters.
   *
   * @param respelt takes the key as it was sent before, if that was spelt otherwise. It must be
   *     deleted first: a later delete could take the new row with it.
   */
  public Known note(Row row, boolean flagged, Consumer<Row> respelt) {
    CellBytes cells = Objects.requireNonNull(bytes);
    long hash = flagged ? DELETED : row.isPartial() ? PARTIAL : cells.hash(row) | 1;
    byte[] key = cells.key(row);
    byte[] spelling = cells.hasSpellings() ? key : NO_SPELLING;
    byte[] entry =
        ByteBuffer.allocate(SPELLING_AT + spelling.length)
            .putLong(hash)
            .putInt(pass)
            .put(spelling)
            .array();
    byte[] old = put(cells.hasSpellings() ? cells.commonKey(row) : key, entry);
    if (old == null) {
      return Known.NOTHING;
    }
    unseen -= isUnseen(old) ? 1 : 0;
    if (cells.hasSpellings() && hashOf(old) != DELETED && !Arrays.equals(key, asSent(key, old))) {
      respelt.accept(cells.row(asSent(key, old)));
      return Known.DELETED;
    }
    return hashOf(old) == hash
        ? Known.SAME
        : hashOf(old) == DELETED ? Known.DELETED : Known.DIFFERENT;
  }

  /** A first load mostly comes in the index's own order, and appending spares it a search. */
  private byte @Nullable [] put(byte[] key, byte[] entry) {
    if (highest != null && entries.getKeyType().compare(key, highest) <= 0) {
      return entries.operate(key, entry, IF_CHANGED);
    }
    entries.append(key, entry);
    highest = key;
    return null;
  }

  /** From now on, an entry counts as unseen until its row is noted. */
  public void beginPass() {
    pass++;
    unseen = entries.sizeAsLong();
    sweptTo = null;
  }

  /** Looks at so many more entries, and takes out the unseen. Returns whether none is left. */
  public boolean sweep(int most, Consumer<Row> gone) {
    Cursor<byte[], byte[]> cursor = entries.cursor(sweptTo);
    for (int looked = 0; looked <= most && unseen > 0 && cursor.hasNext(); looked++) {
      byte[] key = cursor.next();
      sweptTo = key;
      if (isUnseen(cursor.getValue())) {
        entries.remove(key);
        unseen--;
        if (hashOf(cursor.getValue()) != DELETED) {
          gone.accept(Objects.requireNonNull(bytes).row(asSent(key, cursor.getValue())));
        }
      }
    }
    return unseen == 0 || !cursor.hasNext();
  }

  private static byte[] asSent(byte[] key, byte[] entry) {
    return entry.length == SPELLING_AT ? key : Arrays.copyOfRange(entry, SPELLING_AT, entry.length);
  }

  private static long hashOf(byte[] entry) {
    return ByteBuffer.wrap(entry).getLong();
  }

  private boolean isUnseen(byte[] entry) {
    return ByteBuffer.wrap(entry).getInt(Long.BYTES) != pass;
  }
}
