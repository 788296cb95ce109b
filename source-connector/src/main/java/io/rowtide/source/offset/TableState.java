package io.rowtide.source.offset;

import io.rowtide.core.chain.Position;
import io.rowtide.core.change.TableId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One table's part of a checkpoint.
 *
 * @param last the position of its latest event
 * @param version the {@code snapshot.version} that its latest snapshot answers
 * @param cursor the key, as text, after which its snapshot goes on. It is empty if the snapshot is
 *     yet to begin, and null once that is whole.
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
    long asOf,
    @Nullable Polling polling) {
  public TableState(
      TableId table,
      Position last,
      long seq,
      long generation,
      String version,
      String fingerprint,
      @Nullable List<String> cursor) {
    this(table, last, seq, generation, version, fingerprint, cursor, 0, null);
  }

  public TableState with(Polling state) {
    return new TableState(table, last, seq, generation, version, fingerprint, cursor, asOf, state);
  }
}
