package io.rowtide.sink.apply;

import static io.rowtide.sink.settings.SinkSettings.WRITE_MODE;

import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.MirrorState;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Refuses what a write mode cannot do. The sink and its previews both ask here. */
final class WriteModeGuard {
  private final TableId mirror;
  private final StreamPartition stream;
  private final WriteMode mode;

  /** The other mode that had written the rows which were there when the state was read. */
  private final Optional<String> earlierMode;

  WriteModeGuard(MirrorState state, StreamPartition stream, WriteMode mode) {
    this.stream = stream;
    this.mode = mode;
    mirror = state.id();
    earlierMode =
        state.entries().stream()
            .flatMap(entry -> Stream.ofNullable(entry.contents().mode()))
            .filter(word -> !word.equals(mode.word()) && !state.empty())
            .findFirst();
  }

  void refuseRowsOfAnotherMode() {
    if (earlierMode.isPresent()) {
      throw new TableBlockedException(
          FaultKind.UNUSABLE_MIRROR,
          stream.table(),
          "The mirror %s was written with %s=%s, which is now %s."
              .formatted(mirror, WRITE_MODE.key(), earlierMode.get(), mode.word()),
          Remedy.of(RemedyStep.sinkSetting(WRITE_MODE, earlierMode.get())),
          Remedy.when(
              "To begin anew",
              RemedyStep.manual(
                  stream.isShard()
                      ? "rename that table, and change the mode of all its shards"
                      : "rename or drop that table"),
              RemedyStep.RESNAPSHOT));
    }
  }

  void requireKey(Shape shape, boolean isRefresh) {
    boolean needsNoKey = mode == WriteMode.APPEND || (mode == WriteMode.MIRROR && isRefresh);
    if (shape.key().isEmpty() && !needsNoKey) {
      throw new TableBlockedException(lacksKey(isRefresh));
    }
  }

  /** A later snapshot can take the place of a full refresh, but of no other events. */
  private Fault lacksKey(boolean isRefresh) {
    List<Remedy> remedies = new ArrayList<>();
    if (isRefresh) {
      remedies.add(Remedy.of(RemedyStep.manual("give the source table a key")));
      remedies.add(
          Remedy.when(
              "To keep only its present rows",
              RemedyStep.sinkSetting(WRITE_MODE, WriteMode.MIRROR.word())));
    }
    remedies.add(
        Remedy.when(
            "To add a row for every event",
            RemedyStep.sinkSetting(WRITE_MODE, WriteMode.APPEND.word())));
    String cause =
        "The events of %s have no key, which the write mode %s needs to tell rows apart."
            .formatted(stream.table(), mode.word());
    return new Fault(FaultKind.UNUSABLE_MIRROR, stream.table(), cause, remedies);
  }
}
