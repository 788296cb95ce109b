package io.rowtide.source.engine.postgres;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.source.engine.postgres.types.PostgresCodec;
import io.rowtide.source.read.RowStream;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyOut;

/** The rows of a COPY in text format. */
final class PostgresCopyStream implements RowStream {
  private final CopyOut copy;
  private final Shape shape;
  private final List<PostgresCodec.Decoder> decoders;
  private final List<Integer> order;
  private @Nullable PostgresTuple last;

  PostgresCopyStream(CopyOut copy, PostgresColumns columns, List<Integer> order) {
    this.copy = copy;
    this.order = order;
    shape = columns.shape();
    decoders = columns.types().stream().map(type -> type.codec().decoder()).toList();
  }

  @Override
  public @Nullable Row next() throws SQLException {
    byte[] line = copy.readFromCopy();
    last = line == null ? null : PostgresTuple.ofCopy(line, decoders.size());
    return last == null ? null : last.decode(decoders, shape);
  }

  @Override
  public List<String> position() {
    return order.stream().map(Objects.requireNonNull(last)::text).toList();
  }

  /** A COPY that was read to its end has nothing to release. */
  @Override
  public void close() {}
}
