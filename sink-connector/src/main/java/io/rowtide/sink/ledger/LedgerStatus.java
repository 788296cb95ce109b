package io.rowtide.sink.ledger;

import io.rowtide.core.change.TableId;
import io.rowtide.sink.settings.WriteMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A mirror's state, for people and monitors. */
public record LedgerStatus(String state, @Nullable String reason) {
  public static final String BLOCKED = "blocked";
  public static final String GAP = "gap";

  /** Some rows went through other transforms than the present ones. */
  public static final String REWRITE_DUE = "rewrite_due";

  /** The source's table was dropped or renamed. */
  public static final String ORPHANED = "orphaned";

  /** The user has let the mirror go, and the sink no longer watches it. */
  public static final String RELEASED = "released";

  static final LedgerStatus WAITING = new LedgerStatus("waiting", null);

  public static LedgerStatus gap(String reason) {
    return new LedgerStatus(GAP, reason);
  }

  public static LedgerStatus blocked(String reason) {
    return new LedgerStatus(BLOCKED, reason);
  }

  public static LedgerStatus released() {
    return new LedgerStatus(RELEASED, null);
  }

  /** The status of a mirror that is taking changes. */
  static LedgerStatus running(
      StreamProgress progress, MirrorContents contents, TransformState transforms) {
    if (contents.flaggedSeq() != 0) {
      return new LedgerStatus(
          "flagged",
          "Records went to the dead-letter queue, so the mirror may differ from the source. Fix what their headers say, then change snapshot.version on the source.");
    }
    List<String> exposed = transforms.pending().stream().map(HiddenColumn::name).toList();
    // In this mode, the snapshot that is under way replaces every row.
    boolean mending = progress.snapshotting() && WriteMode.MIRROR.word().equals(contents.mode());
    if (!exposed.isEmpty() && !mending) {
      return new LedgerStatus(
          REWRITE_DUE,
          "The mirror may have values of %s from before a mask or an exclusion hid them. Run rowtide rewrite."
              .formatted(String.join(", ", exposed)));
    } else if (transforms.staleSeq() != 0) {
      return new LedgerStatus(
          REWRITE_DUE,
          "The sink's transforms of this table have changed, and the mirror has rows from before that. Run rowtide rewrite.");
    }
    return new LedgerStatus(progress.snapshotting() ? "snapshotting" : "streaming", null);
  }

  public static LedgerStatus orphaned(TableId source) {
    return new LedgerStatus(
        ORPHANED,
        "The table %s was dropped or renamed at the source, so its mirror no longer changes. To let the mirror go and keep its rows, run rowtide release. Dropping the mirror also lets it go. To bring it back, give a source table that name again."
            .formatted(source));
  }

  public boolean is(String word) {
    return state.equals(word);
  }
}
