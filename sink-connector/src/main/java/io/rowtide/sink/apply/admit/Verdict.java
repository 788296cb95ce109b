package io.rowtide.sink.apply.admit;

/** What to do with an event. Only applying it changes a mirror's progress. */
public sealed interface Verdict {
  /**
   * Apply the event, with {@code next.seq()} as its row's {@code _seq}.
   *
   * @param sweepBelow if the event ends a generation, the {@code _seq} below which rows are older;
   *     else zero
   */
  record Apply(Progress next, long sweepBelow) implements Verdict {}

  /** The mirror has had the event. */
  record Duplicate() implements Verdict {}

  /** Leave the event out, and commit no offset past it until a later event is applied. */
  record Gap(Misfit misfit) implements Verdict {}
}
