package io.rowtide.sink.apply.admit;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.chain.Link;
import io.rowtide.core.chain.Position;
import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.sink.intake.Event;
import java.util.List;
import org.junit.jupiter.api.Test;

class AdmissionTest {
  private static final Shape SHAPE = new Shape(new TableId("s", "t"), List.of(), List.of());
  private static final long LINEAGE = 50;
  private static final Verdict DUPLICATE = new Verdict.Duplicate();

  private Progress state = Progress.NONE;
  private long offset = 10;
  private boolean gapsAllowed;

  @Test
  void whatIsAtOrBelowTheMarkIsADuplicate() {
    apply(event(1, 0, 100, 100));
    apply(event(2, 1, 101, 100));

    assertThat(admit(event(1, 0, 200, 200))).isEqualTo(DUPLICATE);
    assertThat(admit(event(2, 1, 201, 100))).isEqualTo(DUPLICATE);
  }

  @Test
  void aPrevBelowTheMarkFitsAndOneAboveItDoesNot() {
    apply(event(5, 0, 100, 100));
    apply(event(6, 3, 101, 100));

    assertThat(admit(event(8, 7, 103, 100))).isEqualTo(new Verdict.Gap(Misfit.EVENTS_MISSING));
    apply(event(7, 6, 104, 100));
  }

  @Test
  void aMirrorBeginsOnlyAtAChainsStartOrASnapshots() {
    assertThat(admit(event(5, 4, 101, 100))).isEqualTo(new Verdict.Gap(Misfit.START_MISSING));

    assertThat(apply(event(1, 0, 100, 0)).next().snapshotting()).isTrue();
    assertThat(apply(event(2, 1, 101, 101)).next().snapshotting()).isTrue();
    assertThat(apply(last(event(3, 2, 102, 101))).next().snapshotting()).isFalse();
  }

  @Test
  void aSnapshotThatJumpsAHoleMustBeFinished() {
    apply(event(1, 0, 100, 100));
    assertThat(apply(event(5, 4, 200, 200)).next().neededGeneration()).isEqualTo(200);

    assertThat(admit(event(6, 4, 300, 100))).isEqualTo(new Verdict.Gap(Misfit.SNAPSHOT_ABANDONED));
    assertThat(apply(event(7, 0, 400, 0)).next().neededGeneration()).isZero();
  }

  @Test
  void aSnapshotThatFollowsOnIsNotNeeded() {
    apply(event(1, 0, 100, 100));

    assertThat(apply(event(2, 1, 200, 200)).next().neededGeneration()).isZero();
    apply(event(3, 1, 300, 100));
  }

  @Test
  void anOlderLineageThatStillWritesIsARival() {
    apply(event(1, 0, 100, 100));
    Position older = new Position(LINEAGE - 10, 9, 0, 0);
    Verdict rival = new Verdict.Gap(Misfit.RIVAL_SOURCE);

    assertThat(admit(change(new Link(older, Position.START, LINEAGE - 1, 1, Scope.SWEEP))))
        .isEqualTo(DUPLICATE);
    assertThat(admit(change(new Link(older, Position.START, LINEAGE + 1, 1, Scope.SWEEP))))
        .isEqualTo(rival);
    assertThat(admit(change(new Link(older, Position.START, 45, 45, Scope.SWEEP))))
        .isEqualTo(rival);
    offset = 3;
    assertThat(admit(change(new Link(older, Position.START, 45, 45, Scope.SWEEP))))
        .isEqualTo(DUPLICATE);
  }

  @Test
  void aSweepReachesOlderRowsThoughTheClockWentBack() {
    apply(event(1, 0, 900, 900));
    assertThat(apply(event(2, 1, 200, 200)).next().seq()).isEqualTo(901);

    assertThat(apply(last(event(3, 2, 201, 200))).sweepBelow()).isEqualTo(901);
    assertThat(apply(last(resuming(2, event(4, 2, 202, 200)))).sweepBelow()).isEqualTo(901);
    assertThat(apply(last(resuming(1, event(5, 4, 203, 150)))).sweepBelow()).isEqualTo(150);
  }

  @Test
  void aSnapshotResumesOnlyFromARowThatArrived() {
    apply(event(1, 0, 100, 100));
    apply(event(2, 1, 101, 100));
    // Row 3 is lost, and a task that starts from row 2 carries the mirror past it.
    apply(resuming(0, event(4, 2, 200, 100)));

    assertThat(admit(resuming(3, event(5, 3, 300, 100))))
        .isEqualTo(new Verdict.Gap(Misfit.SNAPSHOT_ROWS_MISSING));
    assertThat(apply(last(event(5, 3, 103, 100))).sweepBelow()).isZero();
    assertThat(SnapshotCoverage.parse(state.coverage().text())).isEqualTo(state.coverage());
    assertThat(apply(last(resuming(2, event(6, 4, 301, 100)))).sweepBelow()).isEqualTo(100);
    assertThat(state.snapshotting()).isFalse();
  }

  @Test
  void allowingGapsDoesNotExcuseALostMirror() {
    gapsAllowed = true;
    apply(event(5, 4, 101, 100));
    apply(event(9, 8, 102, 100));

    state = Progress.lostAfter(state.seq());
    assertThat(admit(event(10, 9, 103, 100))).isEqualTo(new Verdict.Gap(Misfit.MIRROR_LOST));
    apply(event(12, 11, 201, 200));
  }

  @Test
  void withoutAChainTheOffsetIsTheMark() {
    apply(spread(101, 100));
    apply(change(null));

    offset -= 2;
    assertThat(admit(spread(101, 100))).isEqualTo(DUPLICATE);
    assertThat(admit(change(null))).isEqualTo(DUPLICATE);
    offset = 0;
    assertThat(admit(spread(500, 100))).isEqualTo(new Verdict.Gap(Misfit.TOPIC_RECREATED));
    apply(spread(601, 600));
  }

  @Test
  void withoutAChainALostMirrorNeedsALaterSnapshotOrTheWholeTopic() {
    state = Progress.lostAfter(150);
    assertThat(admit(spread(151, 100))).isEqualTo(new Verdict.Gap(Misfit.MIRROR_LOST));
    apply(spread(201, 200));

    state = Progress.lostAfter(150);
    offset = 0;
    apply(spread(101, 100));
    apply(spread(102, 100));
  }

  @Test
  void anotherProducersTopicThatIsMadeAgainIsAGapUnlessGapsAreAllowed() {
    state = batch(plain(0, 5), plain(1, 7), plain(2, 6)).progress();
    assertThat(batch(plain(0, 5), plain(1, 7), plain(2, 6)).duplicates()).isEqualTo(3);

    Event[] anew = {plain(0, 8), plain(1, 8), plain(2, 8), plain(3, 9)};
    assertThat(batch(anew).hole()).isEqualTo(new Batch.Hole(0, Misfit.TOPIC_RECREATED));
    assertThat(batch(anew).admitted()).isEmpty();
    gapsAllowed = true;
    assertThat(batch(anew).admitted()).hasSize(4);
  }

  @Test
  void onlyASnapshotClosesTheGapOfASpreadTopicThatIsMadeAgain() {
    state = batch(new Event(spread(101, 100), 0, 0, null)).progress();
    Batch batch =
        batch(
            new Event(spread(102, 100), 0, 0, null),
            new Event(spread(103, 100), 1, 0, null),
            new Event(spread(200, 200), 2, 0, null));
    assertThat(batch.admitted()).extracting(Batch.Admitted::seq).containsExactly(200L);
    assertThat(batch.progress().offset()).isEqualTo(2);
    assertThat(batch.hole()).isNull();
  }

  private Batch batch(Event... events) {
    return Batch.admit(List.of(events), events.length, state, null, gapsAllowed);
  }

  private static Event plain(long offset, long timeMs) {
    return new Event(Change.of(SHAPE, Op.UPDATE, null, null, timeMs), offset, timeMs, null);
  }

  private Verdict admit(Change change) {
    return Admission.admit(state, change, offset++, gapsAllowed);
  }

  private Verdict.Apply apply(Change change) {
    Verdict verdict = admit(change);
    assertThat(verdict).isInstanceOf(Verdict.Apply.class);
    state = ((Verdict.Apply) verdict).next();
    return (Verdict.Apply) verdict;
  }

  private static Change event(long log, long prevLog, long seq, long generation) {
    return change(
        new Link(
            at(log), prevLog == 0 ? Position.START : at(prevLog), seq, generation, Scope.SWEEP));
  }

  private static Change resuming(long rowLog, Change change) {
    Link link = change.link();
    return change(
        new Link(
            link.position(),
            link.prev(),
            link.seq(),
            link.generation(),
            link.scope(),
            rowLog == 0 ? Position.START : at(rowLog)));
  }

  private static Change spread(long seq, long generation) {
    return change(new Link(at(seq), null, seq, generation, Scope.SWEEP));
  }

  private static Change last(Change change) {
    return new Change(SHAPE, Op.SNAPSHOT, null, null, 0, change.link(), true);
  }

  private static Change change(Link link) {
    return new Change(SHAPE, Op.INSERT, null, null, 0, link, false);
  }

  private static Position at(long log) {
    return new Position(LINEAGE, log, 0, 0);
  }
}
