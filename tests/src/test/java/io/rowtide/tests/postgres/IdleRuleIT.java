package io.rowtide.tests.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A task that remembers no hidden columns looks for those of its rules in held tables too. */
@Tag("long")
class IdleRuleIT extends PostgresCase {
  @Test
  void ruleForAHeldTableStopsNoOther() {
    source.execute(TABLE, "CREATE TABLE users (id int PRIMARY KEY, ssn text)");
    capture.set("columns.exclude", "ssn").expectHeldTables();
    startSettled("t");
    stopCapture();
    capture.deleteOffsets();
    source.execute(
        "DROP TABLE users",
        "CREATE UNLOGGED TABLE users (id int PRIMARY KEY, ssn text)",
        THREE_ROWS);

    capture.resume();

    pipeline.awaitMirrored("t");
    assertThat(capture.awaitHeldTables()).contains("SET LOGGED").doesNotContain("columns.exclude");
  }
}
