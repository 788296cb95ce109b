package io.rowtide.lake.iceberg.write;

import io.rowtide.lake.iceberg.file.FileEdit;
import io.rowtide.lake.iceberg.file.LiveFile;
import io.rowtide.lake.index.KeyIndex;
import io.rowtide.sink.fault.BadValueException;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.Outcome;
import io.rowtide.sink.store.WriteStep;
import io.rowtide.sink.store.WriteStep.Action;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** Takes the steps of one commit in order. Nothing here commits. */
public final class StepWriter {
  private final FileEdit edit;
  private final MirrorSchema mirror;
  private final StagedRefresh refresh;
  private final KeyIndex index;

  /** The index is by the mirror's key. */
  public StepWriter(FileEdit edit, MirrorSchema mirror, KeyIndex index, StagedRefresh refresh) {
    this.edit = edit;
    this.mirror = mirror;
    this.index = index;
    this.refresh = refresh;
  }

  /** Returns the outcome if a step fails for its rows. */
  public Optional<Outcome> write(List<WriteStep> steps) {
    try {
      @Nullable KeyedWrites keyed = null;
      for (WriteStep step : steps) {
        if (step instanceof WriteStep.OfRows each) {
          keyed = keyed == null ? new KeyedWrites(edit, mirror, index) : keyed;
          if (!keyed.write(
              each.action(), EncodedRows.of(each.rows(), mirror, edit.table().schema()))) {
            return Optional.of(new Outcome.RowMissing());
          }
        } else {
          edit.flush();
          Optional<Outcome> failure = write(step);
          edit.flush();
          if (failure.isPresent()) {
            return failure;
          }
        }
      }
      return Optional.empty();
    } catch (BadValueException fault) {
      return Optional.of(new Outcome.Rejected(fault, true));
    }
  }

  private Optional<Outcome> write(WriteStep step) {
    Schema schema = edit.table().schema();
    LiveRowRemoval removal = new LiveRowRemoval(edit, mirror, index);
    if (step instanceof WriteStep.Move move) {
      CellEdits.move(edit, mirror.shard().orElseThrow(), move.moves());
    } else if (step instanceof WriteStep.Truncate truncate) {
      removal.truncate(truncate.at());
    } else if (step instanceof WriteStep.Sweep sweep) {
      removal.sweep(sweep);
    } else if (step instanceof WriteStep.SweepRange part) {
      Optional<RangeFilter> range = RangeFilter.ofPartition(part.sweep().range(), mirror, schema);
      if (range.isEmpty()) {
        return Optional.of(new Outcome.RangeUnknown());
      }
      removal.sweep(range.get(), part.sweep().floor(), part.at());
    } else if (step instanceof WriteStep.Stage stage) {
      RangeFilter.of(stage.range(), mirror, schema);
      if (!refresh.add(stage, edit, mirror, index)) {
        return Optional.of(new Outcome.StagedRowsLost());
      }
    } else if (step instanceof WriteStep.Swap swap) {
      Optional<List<LiveFile>> staged = refresh.take(swap.staged());
      if (staged.isEmpty()) {
        return Optional.of(new Outcome.StagedRowsLost());
      }
      swap(swap, staged.get(), removal);
    }
    return Optional.empty();
  }

  /** The staged files become the table's as they are, unless old rows have cells to hand on. */
  private void swap(WriteStep.Swap swap, List<LiveFile> staged, LiveRowRemoval removal) {
    Schema schema = edit.table().schema();
    RangeFilter range = RangeFilter.of(swap.range(), mirror, schema);
    KeyedWrites keyed = new KeyedWrites(edit, mirror, index);
    if (mirror.mode() == WriteMode.APPEND || edit.files().isEmpty() || mirror.key().isEmpty()) {
      edit.addAll(staged);
      removal.sweep(range, swap.floor(), swap.at());
    } else if (mirror.mode() == WriteMode.MIRROR && !keyed.carriesCells()) {
      removal.sweep(range, Long.MAX_VALUE, swap.at());
      if (swap.range() != null) {
        // A row may have moved into the range.
        EncodedRows.inChunks(staged, schema, rows -> keyed.write(Action.DELETE, rows));
      }
      edit.addAll(staged);
    } else {
      EncodedRows.inChunks(staged, schema, rows -> keyed.merge(rows));
      edit.flush();
      removal.sweep(range, swap.floor(), swap.at());
      refresh.discardOnCommit(staged);
    }
  }
}
