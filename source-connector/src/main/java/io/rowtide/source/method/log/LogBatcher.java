package io.rowtide.source.method.log;

import io.rowtide.core.chain.Position;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.TableBatch;
import io.rowtide.source.capture.emit.Emitter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** Gathers the log's consecutive changes of one table and shape, so that order is kept. */
final class LogBatcher {
  private final Emitter emitter;
  private final BiConsumer<TableBatch, List<Position>> consumer;
  private List<Change> changes = new ArrayList<>();
  private final List<Position> positions = new ArrayList<>();
  private long bytes;

  /** The consumer takes each batch, with its changes' positions, which it must not keep. */
  LogBatcher(Emitter emitter, BiConsumer<TableBatch, List<Position>> consumer) {
    this.emitter = emitter;
    this.consumer = consumer;
  }

  @SuppressWarnings("ReferenceEquality") // An engine keeps one shape for each version of a table.
  void add(Change change, Position position) {
    if (!changes.isEmpty() && changes.get(0).shape() != change.shape()) {
      endBatch();
    }
    changes.add(change);
    positions.add(position);
    bytes += emitter.bytesOf(change);
  }

  /** About how much the open batch will add to {@link Emitter#pendingBytes}. */
  long bytes() {
    return bytes;
  }

  void endBatch() {
    if (!changes.isEmpty()) {
      consumer.accept(new TableBatch(changes.get(0).shape(), changes), positions);
      changes = new ArrayList<>();
      positions.clear();
      bytes = 0;
    }
  }
}
