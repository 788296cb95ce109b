package io.rowtide.tests.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.Change;
import io.rowtide.source.method.log.LogSource;
import io.rowtide.tests.sqlserver.standin.StandIn;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A table with no key, under log and trigger capture from a stand-in. */
class KeylessTablesTest {
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void isSentWholeEachTimeThatItChangesAndAtNoOtherTime(boolean byLog) throws Exception {
    try (StandIn server = new StandIn("shop");
        Rig<LogSource> rig =
            byLog ? Rig.log(server) : Rig.trigger(server).set("allow.output.errors", true)) {
      server.createTable("dbo", "bag", "n | int");
      server.commit("INSERT INTO dbo.bag VALUES (1), (1)");
      server.administer("EXEC sys.sp_cdc_enable_db;");
      assertThat(rig.validate()).isEmpty();
      rig.start().until(() -> refreshes(rig) == 1);

      server.commit("UPDATE dbo.bag SET n = 2");
      rig.until(() -> refreshes(rig) == 2);
      int[] reads = {0};
      server.watch(sql -> reads[0] += sql.contains("FROM [dbo].[bag] t") ? 1 : 0);
      server.commit("UPDATE dbo.bag SET n = n");
      rig.until(() -> reads[0] > 0);
      rig.stop();

      assertThat(rig.events())
          .extracting(change -> Rig.cells(change.row()))
          .containsExactly(List.of(1), List.of(1), List.of(2), List.of(2));
    }
  }

  private static long refreshes(Rig<LogSource> rig) {
    return rig.events().stream().filter(Change::endsSnapshot).count();
  }
}
