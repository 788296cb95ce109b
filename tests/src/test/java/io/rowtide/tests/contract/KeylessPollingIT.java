package io.rowtide.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Polling a table with no key appends only when asked. This does not depend on the engine. */
class KeylessPollingIT extends PollingCase {
  KeylessPollingIT() {
    super(Source.POSTGRES, Method.INCREMENTAL);
  }

  @Test
  void refusalNamesTheChoicesAndEachOneWorks() {
    source.execute("CREATE TABLE t (id int NOT NULL, n int)", THREE_ROWS);
    assertThat(problemOn("keyless"))
        .contains(
            "public.t",
            of("t", "key.columns"),
            of("t", "mode") + "=full_refresh",
            of("t", "keyless") + "=append");

    for (String[] choice :
        new String[][] {{"key.columns", "id"}, {"mode", "full_refresh"}, {"keyless", "append"}}) {
      assertThat(capture.set(of("t", choice[0]), choice[1]).validate()).isEmpty();
      capture.unset(of("t", choice[0]));
    }
  }

  @Test
  void tableThatLosesItsKeyIsHeld() {
    source.execute(TABLE, THREE_ROWS);
    pipeline.start().awaitMirrored("t");

    source.execute("ALTER TABLE t DROP CONSTRAINT t_pkey");

    assertThat(capture.awaitHeldTables()).contains("public.t", "keyless=append");
    assertThat(events("t")).hasSize(3);
  }
}
