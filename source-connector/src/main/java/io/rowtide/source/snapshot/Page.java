package io.rowtide.source.snapshot;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of one query for rows.
 *
 * @param next the last row's key as text, if more rows follow it
 */
public record Page(Outcome outcome, List<Row> rows, @Nullable List<String> next) {
  /** A table is busy if it cannot be read just now, and changed if it is not as described. */
  public enum Outcome {
    READ,
    BUSY,
    CHANGED
  }

  public static final Page BUSY = new Page(Outcome.BUSY, List.of(), null);
  public static final Page CHANGED = new Page(Outcome.CHANGED, List.of(), null);

  /** The chunk, if the rows were read. Its point is taken now. */
  public Optional<Chunk> toChunk(Shape shape, ChunkSource source) throws SQLException {
    return outcome == Outcome.READ
        ? Optional.of(new Chunk(shape, rows, next, source.now()))
        : Optional.empty();
  }
}
