package io.rowtide.core.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.rowtide.core.change.TableId;
import java.util.List;
import org.junit.jupiter.api.Test;

class FaultTest {
  private static final Fault DRIFT =
      Fault.of(
          FaultKind.DRIFT,
          new TableId("public", "a,b"),
          "Column tier is gone.\nIt was 100% text.",
          Remedy.when(
              "If tier was renamed",
              RemedyStep.targetSql(List.of("ALTER 1", "ALTER 2")),
              RemedyStep.RESNAPSHOT),
          Remedy.of(RemedyStep.sinkSetting(BlockAction.SETTING, "fail"), RemedyStep.manual("wait")),
          Remedy.of(RemedyStep.EXCLUDE_TABLE));

  @Test
  void aMessageHasEachRemedyInConnectsWords() {
    assertThat(DRIFT.message())
        .isEqualTo(
            """
            Column tier is gone.
            It was 100% text.
            If tier was renamed, run this on the target:
              ALTER 1;
              ALTER 2;
            Then change table.public.a,b.snapshot.version on the source.
            Or set table.public.a,b.block.action=fail on the sink. Then wait.
            Or add public."a,b" to tables.exclude on the source.""");
  }

  @Test
  void aStoredFaultIsReadBackWhole() {
    Fault outage = Fault.of(FaultKind.OUTAGE, null, "");
    assertThat(FaultFormat.read(FaultFormat.write(DRIFT))).isEqualTo(DRIFT);
    assertThat(FaultFormat.read(FaultFormat.write(outage))).isEqualTo(outage);
  }

  @Test
  void aLaterReleasesKindAndStepAreStillShown() {
    assertThat(FaultFormat.read("NEW,Odd.\nREMEDY,\nDANCE").message())
        .isEqualTo("Odd.\nFollow the message in Connect's status.");
  }

  @Test
  void otherTextIsRefused() {
    for (String text :
        List.of("", "GAP", "GAP,%", "GAP,x\nREWRITE", "GAP,x\nREMEDY,\nSINK_SETTING")) {
      assertThatIllegalArgumentException().isThrownBy(() -> FaultFormat.read(text));
    }
  }
}
