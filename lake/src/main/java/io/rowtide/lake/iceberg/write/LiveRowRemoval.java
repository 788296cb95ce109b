package io.rowtide.lake.iceberg.write;

import io.rowtide.core.fault.Fault;
import io.rowtide.lake.iceberg.file.FileEdit;
import io.rowtide.lake.iceberg.file.LiveFile;
import io.rowtide.lake.index.KeyIndex;
import io.rowtide.lake.index.LiveRows;
import io.rowtide.lake.type.LakeColumns;
import io.rowtide.lake.type.LakeRow;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.EventStamp;
import io.rowtide.sink.store.MetadataColumns;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.WriteStep;
import io.rowtide.sink.type.ExactTimes;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/** What it means in each write mode that the source no longer has some rows. */
final class LiveRowRemoval {
  private final FileEdit edit;
  private final MirrorSchema mirror;
  private final Schema schema;
  private final LiveRows live;
  private final OwnCells own;

  LiveRowRemoval(FileEdit edit, MirrorSchema mirror, KeyIndex index) {
    this.edit = edit;
    this.mirror = mirror;
    schema = edit.table().schema();
    live = new LiveRows(schema, mirror, () -> index);
    own = new OwnCells(schema, mirror.mode());
  }

  void truncate(EventStamp at) {
    if (onlyMarks()) {
      mark(at.seq(), at);
    } else {
      remove(RangeFilter.ALL, at);
    }
  }

  void sweep(WriteStep.Sweep sweep) {
    Fault refusal = sweep.refusal();
    if (refusal == null) {
      sweep(RangeFilter.ALL, sweep.floor(), sweep.at());
    } else if (hasRow(below(sweep.floor()))) {
      throw new TableBlockedException(refusal);
    }
  }

  /** Removes the rows of a range that no event has brought since a {@code _seq}. */
  void sweep(RangeFilter range, long floor, EventStamp at) {
    if (!onlyMarks()) {
      remove(new RangeFilter(range.columns(), Expressions.and(range.test(), below(floor))), at);
    } else if (range.columns().isEmpty() && hasRow(below(floor))) {
      mark(floor, at);
    }
  }

  /** With no key, a log of events cannot say which rows went. */
  private boolean onlyMarks() {
    return mirror.mode() == WriteMode.APPEND && mirror.key().isEmpty();
  }

  /** Appends a row which says that all below a {@code _seq} are gone. */
  private void mark(long seq, EventStamp at) {
    LakeRow row = new LakeRow(schema.columns().size());
    mirror
        .shard()
        .ifPresent(shard -> row.set(LakeColumns.position(schema, shard.column()), shard.value()));
    edit.add(own.removed(row, "T", seq, ExactTimes.instant(at.syncedAt())));
  }

  private void remove(RangeFilter rows, EventStamp at) {
    WriteMode mode = mirror.mode();
    if (mode == WriteMode.MIRROR) {
      Expression all = Expressions.and(live.filter(), rows.test());
      edit.files().stream().filter(file -> file.allMatch(all)).forEach(LiveFile::deleteAll);
    }
    boolean copies = mode == WriteMode.SOFT_DELETE || mode == WriteMode.HISTORY;
    Schema projection = copies ? schema : live.projection(rows.columns());
    long syncedAt = ExactTimes.instant(at.syncedAt());
    int[] keyRead = LakeColumns.positions(projection, mirror.key());
    int[] keyWritten = LakeColumns.positions(schema, mirror.key());
    live.forEach(
        edit.files(),
        projection,
        rows.test(),
        (file, position, row) -> {
          switch (mode) {
            case MIRROR -> {}
            case SOFT_DELETE -> edit.add(own.removed(own.copy(row), "D", at.seq(), syncedAt));
            case HISTORY -> edit.add(own.closed(own.copy(row), at.timeMs() * 1000));
            case APPEND -> {
              LakeRow delete = new LakeRow(schema.columns().size());
              for (int i = 0; i < keyRead.length; i++) {
                delete.set(keyWritten[i], row.get(keyRead[i], Object.class));
              }
              edit.add(own.removed(delete, "D", at.seq(), syncedAt));
            }
          }
          if (mode != WriteMode.APPEND) {
            file.delete(position);
          }
        });
  }

  private boolean hasRow(Expression test) {
    boolean[] found = {false};
    live.forEach(
        edit.files(), live.projection(List.of()), test, (file, position, row) -> found[0] = true);
    return found[0];
  }

  /** A row that someone else wrote has no {@code _seq}. */
  private Expression below(long floor) {
    String seen =
        mirror.mode() == WriteMode.HISTORY ? MetadataColumns.SEEN_SEQ : MetadataColumns.SEQ;
    return floor == Long.MAX_VALUE
        ? Expressions.alwaysTrue()
        : Expressions.or(Expressions.isNull(seen), Expressions.lessThan(seen, floor));
  }
}
