package io.rowtide.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** A PostgreSQL table shows the rows of the tables that inherit from it, but does not hold them. */
@ParameterizedClass
@EnumSource(names = {"LOG", "TRIGGER", "COMPARE"})
class InheritanceIT extends PollingCase {
  private final Method method;

  InheritanceIT(Method method) {
    super(Source.POSTGRES, method);
    this.method = method;
  }

  @Test
  void parentIsRefusedByNameAlsoWhenItsChildComesLater() {
    source.execute(TABLE, THREE_ROWS, "CREATE SCHEMA chunks");
    pipeline.start().awaitMirrored("t");

    source.execute(
        "CREATE TABLE chunks.first (PRIMARY KEY (id)) INHERITS (t)",
        "INSERT INTO chunks.first VALUES (4, 4)");

    assertThat(capture.awaitHeldTables())
        .contains("Cannot capture public.t", "chunks.first inherits");
    capture.stop();
    assertThat(problemOn("tables"))
        .contains("chunks.first", "table.public.t.query", "table.public.t.key.columns");
    assertThat(source.update("UPDATE t SET n = 0")).isEqualTo(4);
    if (method.isQuery()) {
      capture.set(of("t", "query"), "SELECT * FROM t").set(of("t", "key.columns"), "id").start();
      pipeline.awaitMirrored("t");
    } else {
      capture.set("tables", "chunks.*").start();
      pipeline.awaitMirrored("chunks.first");
    }
  }
}
