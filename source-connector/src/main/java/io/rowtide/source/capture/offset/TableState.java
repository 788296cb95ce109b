package io.rowtide.source.capture.offset;

import io.rowtide.core.chain.Position;
import io.rowtide.core.change.TableId;
import io.rowtide.source.partition.StoredPartitions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One table's part of a checkpoint.
 *
 * @param last the position of its latest event
 * @param version the {@code snapshot.version} that its latest snapshot answers
 * @param cursor the key, as text, after which its snapshot goes on. It is empty if the snapshot is
 *     yet to begin, and null once that is whole.
 * @param cursorAt the position of the event that brought the snapshot to that key
 * @param asOf a time by the database's clock, in microseconds, before which it has no change that
 *     the events up to {@code last} lack; zero if none is known
 */
public record TableState(
    TableId table,
    Position last,
    long seq,
    long generation,
    String version,
    String fingerprint,
    @Nullable List<String> cursor,
    Position cursorAt,
    long asOf,
    Digests digests,
    Compared compared,
    @Nullable PollingState polling,
    StoredPartitions partitions,
    SnapshotProgress progress) {

  /**
   * What its events are made of. Each is empty if none has been stored.
   *
   * @param columns the names that its sinks have been shown
   * @param transforms what the transforms do to it
   * @param rows if it has no key, the checksum of its last full refresh, or {@link #UNKNOWN_ROWS}
   * @param writeCounter the database's count of its writes, when it was last found to have those
   */
  public record Digests(String columns, String transforms, String rows, String writeCounter) {
    public static final Digests NONE = new Digests("", "");
    public static final String UNKNOWN_ROWS = "?";

    public Digests(String columns, String transforms) {
      this(columns, transforms, "", "");
    }
  }

  /**
   * Under log and trigger capture, the reading that finds changes which the stream lacks.
   *
   * @param applies whether the table can have such changes at all
   * @param at when the last finished one began, by the database's clock
   * @param due whether it may lack such a change now
   * @param request the {@code run.request} last answered
   */
  public record Compared(boolean applies, long at, boolean due, String request) {
    public static final Compared NEVER = new Compared(false, 0, false, "");
  }

  public TableState(
      TableId table,
      Position last,
      long seq,
      long generation,
      String version,
      String fingerprint,
      @Nullable List<String> cursor) {
    this(
        table,
        last,
        seq,
        generation,
        version,
        fingerprint,
        cursor,
        last,
        0,
        Digests.NONE,
        Compared.NEVER,
        null,
        StoredPartitions.NONE,
        SnapshotProgress.NONE);
  }

  /** Whether log or trigger capture reads it in full, for lack of a key. */
  public boolean isKeyless() {
    return !digests.rows().isEmpty();
  }

  /**
   * At the start of a new lineage. It keeps a sign of whether it has had an event, by which the
   * guard of hidden columns tells it from a table that is new.
   */
  TableState afresh(boolean keepsColumns) {
    return new TableState(
        table,
        Position.START,
        Long.signum(seq),
        0,
        "",
        "",
        List.of(),
        Position.START,
        0,
        new Digests(keepsColumns ? digests.columns() : "", ""),
        Compared.NEVER,
        null,
        StoredPartitions.NONE,
        SnapshotProgress.NONE);
  }

  /** Whether it has had neither an event nor a snapshot in its lineage. */
  public boolean isFresh() {
    return last.equals(Position.START) && generation == 0;
  }

  /** The same table with a snapshot yet to begin. */
  public TableState awaitingSnapshot() {
    return new TableState(
        table,
        last,
        seq,
        generation,
        version,
        fingerprint,
        List.of(),
        cursorAt,
        asOf,
        digests,
        compared,
        polling,
        partitions,
        progress.restarted());
  }

  public TableState with(PollingState state) {
    return new TableState(
        table,
        last,
        seq,
        generation,
        version,
        fingerprint,
        cursor,
        cursorAt,
        asOf,
        digests,
        compared,
        state,
        partitions,
        progress);
  }

  /**
   * Whether a mirror whose mark has reached {@code last} may be wrong all the same: it lacks part
   * of a snapshot that the source will not send again, or has had another lineage's. Only a stale
   * task can bring that about.
   *
   * @param begun the last generation whose opening the mirror has had
   * @param awaitsEnd whether the mirror still waits for a snapshot's end
   */
  public boolean isLostTo(Position mark, long begun, boolean awaitsEnd) {
    boolean overtaken = mark.lineage() > last.lineage() && asOf > mark.lineage();
    boolean unfinished = begun < generation || (awaitsEnd && (begun == generation || asOf > begun));
    return cursor == null && (overtaken || unfinished);
  }
}
