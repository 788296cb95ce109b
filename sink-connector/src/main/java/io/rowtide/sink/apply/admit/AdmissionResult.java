package io.rowtide.sink.apply.admit;

import io.rowtide.sink.ledger.StreamProgress;

/** What to do with an event. Only applying it changes a mirror's progress. */
public sealed interface AdmissionResult {
  /**
   * Apply the event, with {@code next.seq()} as its row's {@code _seq}.
   *
   * @param sweepBelow if the event ends a generation, the {@code _seq} below which rows are older;
   *     else zero
   */
  record Apply(StreamProgress next, long sweepBelow) implements AdmissionResult {}

  /** The mirror has had the event. */
  record Duplicate() implements AdmissionResult {}

  /** Leave the event out, and commit no offset past it until a later event is applied. */
  record AfterGap(GapCause cause) implements AdmissionResult {}
}
