package io.rowtide.cluster.status;

import static io.rowtide.cluster.rest.ConnectorStatus.State.PAUSED;
import static io.rowtide.cluster.rest.ConnectorStatus.State.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cluster.PipelineWording;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.SourceConnectorType;
import io.rowtide.cluster.remedy.RecordedFault;
import io.rowtide.cluster.rest.ConnectorStatus;
import io.rowtide.cluster.status.MirroredTable.State;
import io.rowtide.cluster.verify.DifferenceJudge;
import io.rowtide.cluster.verify.VerificationResult;
import io.rowtide.cluster.verify.VerificationResult.Keys;
import io.rowtide.cluster.verify.VerificationResult.Verdict;
import io.rowtide.core.chain.Position;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.fault.TablesHeldException;
import io.rowtide.core.metrics.RowProgress;
import io.rowtide.sink.JdbcSinkConnector;
import io.rowtide.sink.ledger.ChangeCounts;
import io.rowtide.sink.ledger.LedgerStatus;
import io.rowtide.sink.ledger.LedgerSummary;
import io.rowtide.sink.store.StoreException;
import io.rowtide.source.LogSourceConnector;
import io.rowtide.source.QuerySourceConnector;
import io.rowtide.source.capture.offset.SnapshotProgress;
import io.rowtide.source.capture.offset.TableState;
import io.rowtide.source.partition.StoredPartitions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class MirroredTableTest {
  private static final TableId ORDERS = new TableId("public", "orders");
  private static final Position SENT = new Position(1, 9, 0, 0);

  private static final StateExplainer EXPLAINER =
      new StateExplainer(
          new PipelineWording() {
            @Override
            public String order(RemedyStep step, TableId table) {
              return step.action().name();
            }

            @Override
            public String resume() {
              return "Resume.";
            }
          });

  private DeployedConnector source =
      connector(RUNNING, Map.of(ConnectorConfig.CLASS, LogSourceConnector.class.getName()));
  private DeployedConnector sink = connector(RUNNING, Map.of());
  private List<Fault> sourceFaults = List.of();
  private Position sent = SENT;
  private Position applied = SENT;
  private long appliedMs;
  private long generation = 1;
  private TableState.Compared compared = TableState.Compared.NEVER;
  private TableState.Digests digests = TableState.Digests.NONE;
  private LedgerStatus status = LedgerStatus.of("streaming");

  private static DeployedConnector connector(
      ConnectorStatus.State state, Map<String, String> settings) {
    var instance = new ConnectorStatus.Instance(state, null);
    return new DeployedConnector(
        new ConnectorConfig("shop", settings), new ConnectorStatus(instance, List.of(instance)));
  }

  private MirroredTable silentFor(long minutes) {
    long asOf = Instant.now().minus(Duration.ofMinutes(minutes)).toEpochMilli() * 1000;
    return new MirroredTable(
        ORDERS,
        "shop.public.orders",
        source,
        sink,
        new TableState(
            ORDERS,
            sent,
            9,
            1,
            "1",
            "",
            null,
            SENT,
            asOf,
            digests,
            compared,
            null,
            StoredPartitions.NONE,
            SnapshotProgress.NONE),
        sourceFaults,
        new LedgerSummary(
            ORDERS,
            "",
            "shop.public.orders",
            ORDERS,
            status,
            ChangeCounts.NONE,
            applied,
            9,
            appliedMs,
            false,
            generation,
            1,
            RowProgress.NONE,
            Optional.empty()),
        List.of(),
        null,
        false);
  }

  @Test
  void apiThatIsListedHourlyIsNotStaleInBetween() {
    source =
        connector(RUNNING, Map.of(ConnectorConfig.CLASS, SourceConnectorType.HTTP.className()));
    assertThat(silentFor(50).state()).isEqualTo(State.CURRENT);
    assertThat(silentFor(80).state()).isEqualTo(State.STALE);
  }

  @Test
  void mirrorThatNeverSawTheSourcesLastSnapshotHasAGap() {
    generation = 0;
    assertThat(silentFor(2).state()).isEqualTo(State.GAP);
    assertThat(EXPLAINER.reason(silentFor(2))).get().asString().contains("RESNAPSHOT");
  }

  @Test
  void lakeIsCurrentAsOfTheOffsetThatItsCommitHasReached() {
    sink = lakeCommittingEvery(60_000);
    CommitWait commits = new CommitWait();
    applied = new Position(1, 8, 0, 0);
    MirroredTable waiting = commits.see(List.of(silentFor(1))).get(0);
    assertThat(waiting.state()).isEqualTo(State.BEHIND);
    assertThat(commits.mayHelp(waiting, Instant.now())).isTrue();
    assertThat(commits.mayHelp(waiting, Instant.now().plusSeconds(80))).as("stuck").isFalse();

    applied = SENT;
    sent = new Position(1, 10, 0, 0);
    assertThat(silentFor(0).state()).isEqualTo(State.BEHIND);
    MirroredTable committed = commits.see(List.of(silentFor(0))).get(0);
    assertThat(AgeLimit.USUAL.whyNotCurrent(committed, Instant.now(), EXPLAINER)).isEmpty();
    assertThat(committed.offset()).isEqualTo(waiting.offset());
  }

  @ParameterizedTest
  @CsvSource({"20, true", "40, false"})
  void lakeThatCommitsSeldomMayBeThatMuchOlder(long minutes, boolean isCurrent) {
    sink = lakeCommittingEvery(15 * 60_000);
    applied = new Position(1, 8, 0, 0);
    appliedMs = Instant.now().minus(Duration.ofMinutes(minutes)).toEpochMilli();

    assertThat(AgeLimit.USUAL.whyNotCurrent(silentFor(1), Instant.now(), EXPLAINER))
        .hasSize(isCurrent ? 0 : 1)
        .allMatch(why -> why.contains("commits every 15 minutes"));
    assertThat(new CommitWait().mayHelp(silentFor(1), Instant.now())).isFalse();
  }

  private static DeployedConnector lakeCommittingEvery(long ms) {
    return connector(
        RUNNING,
        Map.of(ConnectorConfig.CLASS, "IcebergSink", "commit.interval.ms", Long.toString(ms)));
  }

  @Test
  void busyTableWithNoKeyIsJudgedByItsAge() {
    digests = new TableState.Digests("", "", "checksum", "");
    compared = new TableState.Compared(true, 0, true, "");
    assertThat(silentFor(2).state()).isEqualTo(State.BEHIND);
    assertThat(AgeLimit.USUAL.whyNotCurrent(silentFor(2), Instant.now(), EXPLAINER)).isEmpty();
    assertThat(AgeLimit.USUAL.whyNotCurrent(silentFor(6), Instant.now(), EXPLAINER))
        .singleElement()
        .asString()
        .contains("no key");
  }

  @Test
  void tableWithNoKeyDiffersOnlyOnceItsSourceHasLookedForWrites() {
    digests = new TableState.Digests("", "", "checksum", "");
    Keys none = new Keys(0, List.of());
    VerificationResult differs =
        new VerificationResult(
            ORDERS,
            ORDERS,
            1,
            0,
            new Keys(1, List.of()),
            none,
            none,
            false,
            List.of(),
            null,
            false,
            null);
    Instant ended = Instant.now().minus(Duration.ofMinutes(1));
    DifferenceJudge judge = new DifferenceJudge(ended, ended, EXPLAINER);
    MirroredTable unaware = silentFor(2);
    assertThat(judge.judge(differs, unaware, () -> Optional.of(silentFor(0))).verdict())
        .isEqualTo(Verdict.DIFFERENT);

    Instant longAgo = Instant.now().minus(Duration.ofMinutes(4));
    assertThat(
            new DifferenceJudge(longAgo, longAgo, EXPLAINER)
                .judge(differs, silentFor(5), Optional::empty)
                .holdUp())
        .contains("has yet to look");

    compared = new TableState.Compared(true, 0, true, "");
    assertThat(judge.judge(differs, unaware, () -> Optional.of(silentFor(2))).verdict())
        .isEqualTo(Verdict.WAITING);
  }

  @Test
  void childThatAwaitsItsComparisonIsNotCurrent() {
    compared = new TableState.Compared(true, 0, true, "");
    assertThat(silentFor(2).state()).isEqualTo(State.BEHIND);
  }

  @Test
  void sourceThatRunsButStandsStillIsInTrouble() {
    assertThat(silentFor(2).state()).isEqualTo(State.CURRENT);
    assertThat(silentFor(11).state()).isEqualTo(State.STALE).matches(State::isTrouble);
    assertThat(EXPLAINER.reason(silentFor(11))).get().asString().contains("10 minutes");
  }

  @ParameterizedTest
  @CsvSource({
    "poll.interval.ms, 3600000, 65, CURRENT",
    "poll.interval.ms, 3600000, 75, STALE",
    "schedule, manual, 100000, CURRENT"
  })
  void polledTableIsStaleOnlyPastItsSchedule(String key, String value, long minutes, State state) {
    source =
        connector(
            RUNNING,
            Map.of(ConnectorConfig.CLASS, QuerySourceConnector.class.getName(), key, value));
    assertThat(silentFor(minutes).state()).isEqualTo(state);
  }

  @Test
  void mirrorThatLacksTheSourcesLastEventDoesNotTakeItsFreshness() {
    applied = new Position(1, 8, 0, 0);
    assertThat(silentFor(0).state()).isEqualTo(State.BEHIND);
    assertThat(silentFor(0).currentAsOf()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "poll.interval.ms, 3600000, 64, true",
    "poll.interval.ms, 3600000, 66, false",
    "schedule, manual, 4, true",
    "schedule, manual, 6, false",
    "snapshot.version, 2, 0, false"
  })
  void usualAgeLimitAllowsForASchedule(String key, String value, long minutes, boolean current) {
    source =
        connector(
            RUNNING,
            Map.of(ConnectorConfig.CLASS, QuerySourceConnector.class.getName(), key, value));

    assertThat(AgeLimit.USUAL.whyNotCurrent(silentFor(minutes), Instant.now(), EXPLAINER).isEmpty())
        .isEqualTo(current);
    assertThat(
            new AgeLimit(Duration.ofMinutes(1), false)
                .whyNotCurrent(silentFor(minutes), Instant.now(), EXPLAINER))
        .isNotEmpty();
  }

  @Test
  void pauseExplainsSilenceButHidesNoBlock() {
    sink = connector(PAUSED, Map.of());
    assertThat(silentFor(60).state()).isEqualTo(State.PAUSED);
    status = LedgerStatus.blocked(Fault.of(FaultKind.DRIFT, null, "It does not fit."));
    assertThat(silentFor(60).state()).isEqualTo(State.BLOCKED);
    assertThat(EXPLAINER.reason(silentFor(60))).contains("It does not fit.");
  }

  @Test
  void connectorThatShowsHeldTablesIsJudgedByItsTasks() {
    sink = showingHeldTables(RUNNING, "Another table does not fit.");
    assertThat(silentFor(0).state()).isEqualTo(State.CURRENT);
    sink = showingHeldTables(PAUSED, "Another table does not fit.");
    assertThat(silentFor(0).state()).isEqualTo(State.PAUSED);
    sink = showingHeldTables(ConnectorStatus.State.FAILED, "Another table does not fit.");
    assertThat(silentFor(0).state()).isEqualTo(State.FAILED);
    assertThat(EXPLAINER.reason(silentFor(0))).contains("the task's own");
  }

  @Test
  void sourcesOutageShowsOnlyWhileItsTaskTries() {
    sourceFaults = List.of(Fault.of(FaultKind.OUTAGE, null, "It is away."));
    assertThat(silentFor(20))
        .matches(MirroredTable::isHeld)
        .returns(State.OUTAGE, MirroredTable::state);
    source = connector(PAUSED, source.config().settings());
    assertThat(silentFor(20).state()).isEqualTo(State.PAUSED);
  }

  @Test
  void sinksOutageIsBelievedOnlyWhileItsMirrorsLackEvents() {
    sink = showingHeldTables(RUNNING, "Every table waits. It is away.\n\nThe tasks are running.");
    assertThat(MirrorFaults.ofWholeSink(sink, List.of(silentFor(0)))).isEmpty();
    applied = new Position(1, 8, 0, 0);
    assertThat(MirrorFaults.ofWholeSink(sink, List.of(silentFor(0))))
        .containsExactly(Fault.of(FaultKind.OUTAGE, null, "It is away."));
  }

  @Test
  void onlyARemedyThatTakesNoDecisionIsObvious() {
    Remedy drop = Remedy.of(RemedyStep.targetSql(List.of("DROP")));
    Remedy rename = Remedy.when("If it was renamed", RemedyStep.targetSql(List.of("RENAME")));
    Remedy exclude = Remedy.of(RemedyStep.EXCLUDE_TABLE);

    assertThat(blockedWith(drop, exclude).obviousRemedy()).contains(drop);
    assertThat(blockedWith(drop, rename).obviousRemedy()).isEmpty();
    assertThat(blockedWith(rename).obviousRemedy()).isEmpty();
    assertThat(blockedWith(exclude, drop).obviousRemedy()).isEmpty();
    sourceFaults =
        List.of(Fault.of(FaultKind.OTHER_DATABASE, null, "", Remedy.of(RemedyStep.RESNAPSHOT)));
    assertThat(blockedWith().obviousRemedy()).isEmpty();
  }

  @Test
  void ledgersSqlIsRunOnlyOnTheTargetAndOnlyIfItCanBeShown() {
    for (RemedyStep step :
        List.of(
            RemedyStep.sourceSql(List.of("GRANT")),
            RemedyStep.targetSql(List.of("DROP\rSELECT")))) {
      assertThat(blockedWith(Remedy.of(step)).runnableSteps(Remedy.of(step))).isEmpty();
    }
  }

  private RecordedFault blockedWith(Remedy... remedies) {
    sink = connector(RUNNING, Map.of(ConnectorConfig.CLASS, JdbcSinkConnector.class.getName()));
    status = LedgerStatus.blocked(Fault.of(FaultKind.DRIFT, ORDERS, "It does not fit.", remedies));
    return RecordedFault.of(List.of(silentFor(0))).get(0);
  }

  private static DeployedConnector showingHeldTables(ConnectorStatus.State ofTask, String message) {
    return new DeployedConnector(
        new ConnectorConfig("shop", Map.of()),
        new ConnectorStatus(
            new ConnectorStatus.Instance(
                ConnectorStatus.State.FAILED, TablesHeldException.class.getName() + ": " + message),
            List.of(new ConnectorStatus.Instance(ofTask, "the task's own"))));
  }

  @ParameterizedTest
  @EnumSource(StoreException.Reason.class)
  void aLedgerIsBusyOnlyIfItsTargetIsInUse(StoreException.Reason reason) {
    RuntimeException failure = new StoreException(reason, "another process").unchecked();
    MirroredTable mirror =
        new MirroredTable(
            ORDERS,
            "shop.public.orders",
            source,
            sink,
            null,
            List.of(),
            null,
            List.of(),
            failure,
            false);

    assertThat(mirror.isLedgerBusy()).isEqualTo(reason == StoreException.Reason.IN_USE);
    assertThat(mirror.ledgerProblem()).isEqualTo("Cannot read the target: another process");
  }
}
