package io.rowtide.cluster.status;

import io.rowtide.cluster.PipelineWording;
import io.rowtide.core.fault.Fault;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Says why a table is in its state, in one reader's words.
 *
 * @param known the faults that a failed task's trace may quote
 */
public record StateExplainer(PipelineWording wording, List<Fault> known) {
  public StateExplainer(PipelineWording wording) {
    this(wording, List.of());
  }

  /** For the tables of one reading. */
  public static StateExplainer of(PipelineWording wording, List<MirroredTable> mirrors) {
    return new StateExplainer(
        wording, mirrors.stream().flatMap(each -> each.faults().stream()).distinct().toList());
  }

  static final String KEYLESS =
      "It has no key, so it is read in full, with a rest after each read that grows with its size. Give it a key to have its changes at once.";

  /** Each cause of its trouble or of a wait, with the remedies; none if it has neither. */
  public List<String> reasons(MirroredTable mirror) {
    return switch (mirror.state()) {
      case BLOCKED, OUTAGE, GAP, FLAGGED, REWRITE_DUE, ORPHANED, WAITING ->
          mirror.faults().stream().map(wording.about(mirror.topic())::message).toList();
      case FAILED -> mirror.failure().stream().map(why -> wording.reword(why, known)).toList();
      case STALE ->
          List.of(
              "Its source has not been known to be current for over %s minutes past its schedule. The workers' logs say if it cannot reach its database.%s"
                  .formatted(
                      TableSchedule.STALE_AFTER.toMinutes(),
                      mirror.offset() != null && mirror.offset().isKeyless() ? " " + KEYLESS : ""));
      case UNREAD -> List.of("No Rowtide sink reads the topic %s.".formatted(mirror.topic()));
      default -> List.of();
    };
  }

  /** The same as one text. */
  public Optional<String> reason(MirroredTable mirror) {
    return Optional.of(String.join("\n", reasons(mirror))).filter(text -> !text.isEmpty());
  }

  public Optional<String> warning(MirroredTable mirror) {
    return mirror.warning().map(wording::message);
  }

  /** Why the source's changes are not reaching the mirror, although none of them is lost. */
  public Optional<String> holdUp(MirroredTable mirror) {
    MirroredTable.State state = mirror.state();
    return switch (state) {
      case BLOCKED, STALE, UNREAD ->
          reason(mirror).map(why -> "It is %s. %s".formatted(state.word(), why));
      case OUTAGE -> reason(mirror);
      case FAILED -> reason(mirror).map("It has failed. "::concat);
      case PAUSED -> Optional.of("It is paused. " + wording.resume());
      case WAITING ->
          reason(mirror)
              .or(() -> Optional.of("It waits for a task to start, or for its first event."));
      case SNAPSHOTTING -> Optional.of("Its snapshot has not ended.");
      case BEHIND -> owedBySource(mirror);
      default -> Optional.empty();
    };
  }

  /**
   * Why a difference that was found from this time on may be only changes that wait. A gap and a
   * flagged record are losses, whatever else holds the mirror up.
   */
  public Optional<String> holdUpSince(MirroredTable mirror, Instant began) {
    if (mirror.ledger() != null
        && mirror.ledger().status().reason() != null
        && !mirror.isBlocked()) {
      return Optional.empty();
    }
    boolean lags =
        mirror.state() == MirroredTable.State.BEHIND
            && mirror.currentAsOf().filter(began::isBefore).isEmpty();
    return holdUp(mirror)
        .or(() -> Optional.of("Its sink has events yet to apply.").filter(unused -> lags));
  }

  private static Optional<String> owedBySource(MirroredTable mirror) {
    if (mirror.awaitsSnapshot()) {
      return Optional.of("Its source owes it a snapshot.");
    }
    return Optional.of(
            "Its source has yet to read it again, for changes that the log does not show.")
        .filter(unused -> mirror.offset() != null && mirror.offset().compared().due());
  }
}
