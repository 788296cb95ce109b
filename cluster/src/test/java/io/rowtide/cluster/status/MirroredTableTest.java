package io.rowtide.cluster.status;

import static io.rowtide.cluster.rest.ConnectorStatus.State.PAUSED;
import static io.rowtide.cluster.rest.ConnectorStatus.State.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.rest.ConnectorStatus;
import io.rowtide.cluster.status.MirroredTable.State;
import io.rowtide.core.chain.Position;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.sink.ledger.ChangeCounts;
import io.rowtide.sink.ledger.LedgerStatus;
import io.rowtide.sink.ledger.LedgerSummary;
import io.rowtide.sink.store.StoreException;
import io.rowtide.source.LogSourceConnector;
import io.rowtide.source.QuerySourceConnector;
import io.rowtide.source.capture.offset.TableState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class MirroredTableTest {
  private static final TableId ORDERS = new TableId("public", "orders");
  private static final Position SENT = new Position(1, 9, 0, 0);

  private DeployedConnector source =
      connector(RUNNING, Map.of(ConnectorConfig.CLASS, LogSourceConnector.class.getName()));
  private DeployedConnector sink = connector(RUNNING, Map.of());
  private Position applied = SENT;
  private long generation = 1;
  private TableState.Compared compared = TableState.Compared.NEVER;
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
            ORDERS, SENT, 9, 1, "1", "", null, SENT, asOf, TableState.Digests.NONE, compared, null),
        new LedgerSummary(
            ORDERS,
            "shop.public.orders",
            ORDERS,
            status,
            ChangeCounts.NONE,
            applied,
            9,
            0,
            false,
            generation,
            1),
        null,
        false);
  }

  @Test
  void mirrorThatNeverSawTheSourcesLastSnapshotHasAGap() {
    generation = 0;
    assertThat(silentFor(2).state()).isEqualTo(State.GAP);
    assertThat(silentFor(2).reason()).get().asString().contains("resnapshot");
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
    assertThat(silentFor(11).reason()).get().asString().contains("10 minutes");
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

    assertThat(AgeLimit.USUAL.whyNotCurrent(silentFor(minutes), Instant.now()).isEmpty())
        .isEqualTo(current);
    assertThat(
            new AgeLimit(Duration.ofMinutes(1), false)
                .whyNotCurrent(silentFor(minutes), Instant.now()))
        .isPresent();
  }

  @Test
  void pauseExplainsSilenceButHidesNoBlock() {
    sink = connector(PAUSED, Map.of());
    assertThat(silentFor(60).state()).isEqualTo(State.PAUSED);
    status = LedgerStatus.blocked(Fault.of(FaultKind.DRIFT, null, "It does not fit."));
    assertThat(silentFor(60).state()).isEqualTo(State.BLOCKED);
    assertThat(silentFor(60).reason()).contains("It does not fit.");
  }

  @ParameterizedTest
  @EnumSource(StoreException.Reason.class)
  void aLedgerIsBusyOnlyIfItsTargetIsInUse(StoreException.Reason reason) {
    RuntimeException failure = new StoreException(reason, "another process").unchecked();
    MirroredTable mirror =
        new MirroredTable(ORDERS, "shop.public.orders", source, sink, null, null, failure, false);

    assertThat(mirror.isLedgerBusy()).isEqualTo(reason == StoreException.Reason.IN_USE);
    assertThat(mirror.ledgerProblem()).isEqualTo("Cannot read the target: another process");
  }
}
