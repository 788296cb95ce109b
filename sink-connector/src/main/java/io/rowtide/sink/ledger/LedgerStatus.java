package io.rowtide.sink.ledger;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultFormat;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.sink.settings.WriteMode;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A mirror's state, for people and monitors.
 *
 * @param reason the fault in words; null if there is none
 * @param fault the same as data
 * @param hold null unless a running task holds the table for that fault
 */
public record LedgerStatus(
    String state, @Nullable String reason, Optional<Fault> fault, @Nullable Hold hold) {
  public static final String BLOCKED = "blocked";
  public static final String GAP = "gap";

  /** Records went to the dead-letter queue. */
  public static final String FLAGGED = "flagged";

  /** Some rows went through other transforms than the present ones. */
  public static final String REWRITE_DUE = "rewrite_due";

  /** The source's table was dropped or renamed. */
  public static final String ORPHANED = "orphaned";

  /** The user has let the mirror go, and the sink no longer watches it. */
  public static final String RELEASED = "released";

  /** The mirror's indexes are not as the config asks. Only an entry of its own has this state. */
  public static final String UNINDEXED = "unindexed";

  /** The store keeps failing to tidy the mirror. This too is only in an entry of its own. */
  public static final String UPKEEP_FAILING = "upkeep_failing";

  static final LedgerStatus WAITING = of("waiting");

  /**
   * Who holds a table.
   *
   * @param sink the connector's name
   * @param confirmedMs when its task last found the fault still there, by that task's clock
   */
  public record Hold(String sink, long confirmedMs) {}

  /** A state that is no trouble. */
  public static LedgerStatus of(String state) {
    return new LedgerStatus(state, null, Optional.empty(), null);
  }

  /** As a store has it. The first release kept only the words, which then stand for the fault. */
  public static LedgerStatus stored(
      TableId source, String state, @Nullable String reason, @Nullable String faultText) {
    if (reason == null || state.equals(RELEASED)) {
      return of(state);
    }
    Fault fault = Fault.of(kindOf(state), source, reason);
    try {
      fault = faultText == null ? fault : FaultFormat.read(faultText);
    } catch (IllegalArgumentException damaged) {
      // The words say the same.
    }
    return new LedgerStatus(state, reason, Optional.of(fault), null);
  }

  public static LedgerStatus gap(Fault fault) {
    return of(GAP, fault);
  }

  public static LedgerStatus blocked(Fault fault) {
    return of(BLOCKED, fault);
  }

  public static LedgerStatus unindexed(Fault fault) {
    return of(UNINDEXED, fault);
  }

  public static LedgerStatus upkeepFailing(Fault fault) {
    return of(UPKEEP_FAILING, fault);
  }

  public static LedgerStatus released() {
    return of(RELEASED);
  }

  /** The status of a mirror that is taking changes. */
  static LedgerStatus running(
      TableId source, StreamProgress progress, MirrorContents contents, TransformState transforms) {
    if (contents.flaggedSeq() != 0) {
      return of(
          FLAGGED,
          Fault.of(
              FaultKind.REJECTED_ROW,
              source,
              "Records of %s went to the dead-letter queue, so the mirror may differ from the source."
                  .formatted(source),
              Remedy.of(RemedyStep.manual("fix what their headers say"), RemedyStep.RESNAPSHOT)));
    }
    List<String> exposed = transforms.pending().stream().map(HiddenColumn::name).toList();
    // In this mode, the snapshot that is under way replaces every row.
    boolean mending = progress.snapshotting() && WriteMode.MIRROR.word().equals(contents.mode());
    if (!exposed.isEmpty() && !mending) {
      return rewriteDue(
          source,
          "The mirror may have values of %s from before a mask or an exclusion hid them."
              .formatted(String.join(", ", exposed)));
    } else if (transforms.staleSeq() != 0) {
      return rewriteDue(
          source,
          "The sink's transforms of this table have changed, and the mirror has rows from before that.");
    }
    return of(progress.snapshotting() ? "snapshotting" : "streaming");
  }

  /** Takes the stream's name. */
  public static LedgerStatus orphaned(TableId source, String stream) {
    return of(
        ORPHANED,
        Fault.of(
            FaultKind.ORPHANED,
            source,
            "The table %s was dropped or renamed at the source, so its mirror no longer changes."
                .formatted(source),
            Remedy.when("To let the mirror go and keep its rows", RemedyStep.RELEASE),
            Remedy.when(
                "If its rows are not wanted", StreamPartition.removal(stream, "drop the mirror")),
            Remedy.when(
                "To bring it back", RemedyStep.manual("give a source table that name again"))));
  }

  public LedgerStatus with(@Nullable Hold next) {
    return new LedgerStatus(state, reason, fault, next);
  }

  public boolean is(String word) {
    return state.equals(word);
  }

  /** Whether its fault leaves the mirror's rows right and flowing. */
  public boolean isWarning() {
    return is(UNINDEXED) || is(UPKEEP_FAILING);
  }

  private static LedgerStatus rewriteDue(TableId source, String cause) {
    return of(
        REWRITE_DUE, Fault.of(FaultKind.REWRITE_DUE, source, cause, Remedy.of(RemedyStep.REWRITE)));
  }

  private static LedgerStatus of(String state, Fault fault) {
    return new LedgerStatus(state, fault.message(), Optional.of(fault), null);
  }

  private static FaultKind kindOf(String state) {
    return switch (state) {
      case GAP -> FaultKind.GAP;
      case FLAGGED -> FaultKind.REJECTED_ROW;
      case REWRITE_DUE -> FaultKind.REWRITE_DUE;
      case ORPHANED -> FaultKind.ORPHANED;
      default -> FaultKind.OTHER;
    };
  }
}
