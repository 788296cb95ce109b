package io.rowtide.sink.ledger;

import io.rowtide.core.chain.Link;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.TableId;
import io.rowtide.core.metrics.RowProgress;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One row of the ledger: what one partition of one stream has done to one mirror.
 *
 * @param mirror its name is in lower case if the target ignores the case of tables
 * @param revision changes with every write, and is what a compare-and-set compares
 * @param readOffset the partition has nothing below it that the mirror still needs. It passes
 *     tombstones, duplicates and transaction markers. It is -1 until a sink has recorded it.
 * @param schemaVersion the shape last applied, or zero
 * @param snapshotRows those that the mirror has had of the snapshot whose end it awaits
 */
public record LedgerEntry(
    TableId mirror,
    StreamPartition stream,
    long revision,
    long readOffset,
    StreamProgress progress,
    MirrorContents contents,
    int schemaVersion,
    LedgerStatus status,
    TransformState transforms,
    ChangeCounts counts,
    RowProgress snapshotRows) {

  /** A new entry. Its revision begins at the clock, so as not to repeat a deleted entry's. */
  public static LedgerEntry first(TableId mirror, StreamPartition stream) {
    return new LedgerEntry(
        mirror,
        stream,
        System.currentTimeMillis() * 1000,
        -1,
        StreamProgress.NONE,
        MirrorContents.UNKNOWN,
        0,
        LedgerStatus.WAITING,
        new TransformState(null, 0, List.of()),
        ChangeCounts.NONE,
        RowProgress.NONE);
  }

  /** Begins the entry that is to replace this one. */
  public Builder next() {
    return new Builder(this, revision + 1);
  }

  /** The entry that is to replace this one. A gap, a block or an orphan stays what it is. */
  public LedgerEntry next(TransformState state) {
    boolean stays =
        Stream.of(
                LedgerStatus.GAP,
                LedgerStatus.BLOCKED,
                LedgerStatus.ORPHANED,
                LedgerStatus.RELEASED)
            .anyMatch(status::is);
    return next().transforms(state).status(stays || progress.isNone() ? status : null).build();
  }

  /** The entry that is to replace this one once its block is over. */
  public LedgerEntry unblocked() {
    return next().status(progress.isNone() ? LedgerStatus.WAITING : null).build();
  }

  /** The entry that is to replace this one once the table is the user's, to keep or to drop. */
  public LedgerEntry released() {
    return next().contents(MirrorContents.UNKNOWN).status(LedgerStatus.released()).build();
  }

  /** This revision, with what a store has found of the mirror's rows. */
  public LedgerEntry withRows(boolean found) {
    return new Builder(this, revision).contents(contents.withRows(found)).build();
  }

  /** Where the partition must be read from, if the mirror is to miss nothing. */
  public long nextOffset() {
    return Math.max(readOffset, progress.offset() + 1);
  }

  /** False if an earlier release wrote it last, which recorded only the offsets of events. */
  public boolean hasReadOffset() {
    return readOffset > progress.offset();
  }

  /** What is not set stays as it was. */
  public static final class Builder {
    private final LedgerEntry old;
    private final long revision;
    private long readOffset;
    private StreamProgress progress;
    private MirrorContents contents;
    private int schemaVersion;
    private @Nullable LedgerStatus status;
    private TransformState transforms;
    private ChangeCounts counts;
    private RowProgress snapshotRows;

    private Builder(LedgerEntry old, long revision) {
      this.old = old;
      this.revision = revision;
      readOffset = old.readOffset;
      progress = old.progress;
      contents = old.contents;
      schemaVersion = old.schemaVersion;
      status = old.status;
      transforms = old.transforms;
      counts = old.counts;
      snapshotRows = old.snapshotRows;
    }

    public Builder readTo(long offset) {
      readOffset = offset;
      return this;
    }

    public Builder progress(StreamProgress next) {
      progress = next;
      return this;
    }

    public Builder contents(MirrorContents next) {
      contents = next;
      return this;
    }

    public Builder schemaVersion(int next) {
      schemaVersion = next;
      return this;
    }

    /** Null stands for the status of a mirror that is taking changes. */
    public Builder status(@Nullable LedgerStatus next) {
      status = next;
      return this;
    }

    public Builder transforms(TransformState next) {
      transforms = next;
      return this;
    }

    public Builder add(ChangeCounts more) {
      counts = counts.plus(more);
      return this;
    }

    /** Counts the rows of a snapshot among a batch's changes, which have made the progress. */
    public Builder countSnapshotRows(List<Change> applied) {
      if (progress.snapshotting()) {
        long rows = 0;
        for (Change change : applied) {
          Link link = change.link();
          if (link != null && link.opensGeneration()) {
            snapshotRows = RowProgress.NONE;
            rows = 0;
          }
          rows += change.op() == Op.SNAPSHOT ? 1 : 0;
        }
        snapshotRows = snapshotRows.plus(rows, System.currentTimeMillis());
      }
      return this;
    }

    public LedgerEntry build() {
      return new LedgerEntry(
          old.mirror,
          old.stream,
          revision,
          readOffset,
          progress,
          contents,
          schemaVersion,
          status == null
              ? LedgerStatus.running(old.stream.table(), progress, contents, transforms)
              : status,
          transforms,
          counts,
          progress.snapshotting() ? snapshotRows : RowProgress.NONE);
    }
  }
}
