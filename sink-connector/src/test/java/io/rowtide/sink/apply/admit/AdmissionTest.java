package io.rowtide.sink.apply.admit;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.chain.Link;
import io.rowtide.core.chain.Position;
import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.sink.intake.EventQueue;
import io.rowtide.sink.intake.RecordPlace;
import io.rowtide.sink.ledger.SnapshotCoverage;
import io.rowtide.sink.ledger.StreamProgress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AdmissionTest {
  private static final Shape SHAPE = new Shape(new TableId("s", "t"), List.of(), List.of());
  private static final long LINEAGE = 50;
  private static final AdmissionResult DUPLICATE = new AdmissionResult.Duplicate();

  private StreamProgress state = StreamProgress.NONE;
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

    assertThat(admit(event(8, 7, 103, 100)))
        .isEqualTo(new AdmissionResult.AfterGap(GapCause.EVENTS_MISSING));
    apply(event(7, 6, 104, 100));
  }

  @Test
  void aMirrorBeginsOnlyAtAChainsStartOrASnapshots() {
    assertThat(admit(event(5, 4, 101, 100)))
        .isEqualTo(new AdmissionResult.AfterGap(GapCause.START_MISSING));

    assertThat(apply(event(1, 0, 100, 0)).next().snapshotting()).isTrue();
    assertThat(apply(event(2, 1, 101, 101)).next().snapshotting()).isTrue();
    assertThat(apply(last(event(3, 2, 102, 101))).next().snapshotting()).isFalse();
  }

  @Test
  void aSnapshotThatJumpsAHoleMustBeFinished() {
    apply(event(1, 0, 100, 100));
    assertThat(apply(event(5, 4, 200, 200)).next().neededGeneration()).isEqualTo(200);

    assertThat(admit(event(6, 4, 300, 100)))
        .isEqualTo(new AdmissionResult.AfterGap(GapCause.SNAPSHOT_ABANDONED));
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
    AdmissionResult rival = new AdmissionResult.AfterGap(GapCause.RIVAL_SOURCE);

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
        .isEqualTo(new AdmissionResult.AfterGap(GapCause.SNAPSHOT_ROWS_MISSING));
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

    state = StreamProgress.lostAfter(state.seq());
    assertThat(admit(event(10, 9, 103, 100)))
        .isEqualTo(new AdmissionResult.AfterGap(GapCause.MIRROR_LOST));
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
    assertThat(admit(spread(500, 100)))
        .isEqualTo(new AdmissionResult.AfterGap(GapCause.TOPIC_RECREATED));
    apply(spread(601, 600));
  }

  @Test
  void withoutAChainALostMirrorNeedsALaterSnapshotOrTheWholeTopic() {
    state = StreamProgress.lostAfter(150);
    assertThat(admit(spread(151, 100)))
        .isEqualTo(new AdmissionResult.AfterGap(GapCause.MIRROR_LOST));
    apply(spread(201, 200));

    state = StreamProgress.lostAfter(150);
    offset = 0;
    apply(spread(101, 100));
    apply(spread(102, 100));
  }

  @Test
  void anotherProducersTopicThatIsMadeAgainIsAGapUnlessGapsAreAllowed() {
    state = batch(plain(0, 5), plain(1, 7), plain(2, 6)).progress();
    assertThat(batch(plain(0, 5), plain(1, 7), plain(2, 6)).duplicates()).isEqualTo(3);

    Event[] anew = {plain(0, 8), plain(1, 8), plain(2, 8), plain(3, 9)};
    assertThat(batch(anew).gap()).isEqualTo(new Gap(0, GapCause.TOPIC_RECREATED));
    assertThat(batch(anew).size()).isZero();
    gapsAllowed = true;
    assertThat(batch(anew).size()).isEqualTo(4);
  }

  @Test
  void onlyASnapshotClosesTheGapOfASpreadTopicThatIsMadeAgain() {
    state = batch(new Event(spread(101, 100), 0)).progress();
    AdmittedBatch batch =
        batch(
            new Event(spread(102, 100), 0),
            new Event(spread(103, 100), 1),
            new Event(spread(200, 200), 2));
    assertThat(batch.size()).isOne();
    assertThat(batch.seq(0)).isEqualTo(200L);
    assertThat(batch.progress().offset()).isEqualTo(2);
    assertThat(batch.gap()).isNull();
  }

  /** Most events of a batch are not judged singly, which must make no difference. */
  @Test
  void aBatchComesToWhatItsEventsDoOneByOne() {
    List<Scope> scopes = List.of(Scope.SWEEP, Scope.KEEP, Scope.SWAP, Scope.parse("swap 1 2 id"));
    for (int seed = 0; seed < 20_000; seed++) {
      Random random = new Random(seed);
      boolean allowed = random.nextInt(4) == 0;
      StreamProgress singly =
          random.nextInt(4) == 0 ? StreamProgress.lostAfter(90) : StreamProgress.NONE;
      StreamProgress batched = singly;
      EventQueue queue = new EventQueue();
      List<Long> seqs = new ArrayList<>();
      Scope scope = Scope.SWEEP;
      long generation = 0;
      for (long log = 1, seq = 100, at = 0; at < 30; log++, seq++, at++) {
        log = random.nextInt(25) == 0 ? 1 + random.nextInt(30) : log;
        if (random.nextInt(10) == 0) {
          generation = seq - random.nextInt(3) / 2L * random.nextInt(20);
          scope = scopes.get(random.nextInt(scopes.size()));
        }
        Position prev = log == 1 ? Position.START : at(log - 1);
        Position resumes = random.nextInt(20) == 0 ? at(random.nextInt(30)) : null;
        Link link = new Link(at(log), prev, seq, generation, scope, resumes);
        Op op = random.nextInt(20) == 0 ? Op.TRUNCATE : Op.INSERT;
        Change change = new Change(SHAPE, op, null, null, 0, link, random.nextInt(12) == 0);
        queue.add(List.of(change), Map.of(), new RecordPlace(at, at, 0, null));
        if (Admission.admit(singly, change, at, allowed) instanceof AdmissionResult.Apply apply) {
          singly = apply.next();
          seqs.add(singly.seq());
        }
      }

      List<Long> batchedSeqs = new ArrayList<>();
      while (!queue.isEmpty()) {
        AdmittedBatch batch =
            AdmittedBatch.admit(queue, 1 + random.nextInt(40), batched, null, allowed);
        IntStream.range(0, batch.size()).mapToObj(batch::seq).forEach(batchedSeqs::add);
        batched = batch.progress();
        queue.drop(batch.judged());
      }
      assertThat(batched).as("seed %s", seed).isEqualTo(singly);
      assertThat(batchedSeqs).as("seed %s", seed).isEqualTo(seqs);
    }
  }

  private record Event(Change change, long offset) {}

  private AdmittedBatch batch(Event... events) {
    EventQueue queue = new EventQueue();
    for (Event event : events) {
      queue.add(
          List.of(event.change()),
          Map.of(),
          new RecordPlace(event.offset(), event.offset(), 0, null));
    }
    return AdmittedBatch.admit(queue, events.length, state, null, gapsAllowed);
  }

  private static Event plain(long offset, long timeMs) {
    return new Event(Change.of(SHAPE, Op.UPDATE, null, null, timeMs), offset);
  }

  private AdmissionResult admit(Change change) {
    return Admission.admit(state, change, offset++, gapsAllowed);
  }

  private AdmissionResult.Apply apply(Change change) {
    AdmissionResult verdict = admit(change);
    assertThat(verdict).isInstanceOf(AdmissionResult.Apply.class);
    state = ((AdmissionResult.Apply) verdict).next();
    return (AdmissionResult.Apply) verdict;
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
