package io.rowtide.smt;

import static io.rowtide.smt.Events.INT;
import static io.rowtide.smt.Events.TEXT;
import static io.rowtide.smt.Events.assertStops;
import static io.rowtide.smt.Events.cells;
import static io.rowtide.smt.Events.configured;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.Row;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

class OldRowsTest {
  private final Events events = new Events("t", 1, "id", INT, "code", TEXT, "qty", INT);
  private final CastColumns<SourceRecord> cast =
      configured(new CastColumns<>(), "rules", "t.code:integer");
  private final ComputeColumns<SourceRecord> compute =
      configured(new ComputeColumns<>(), "rules", "t.share: 100 / qty");

  @Test
  void whatFailsOnDebeziumsZerosAndBlanksIsNull() {
    SourceRecord delete = events.unchained().delete(1, "", 0);

    assertThat(cells(cast.apply(delete))).containsExactly(1, null, 0);
    assertThat(cells(compute.apply(delete))).containsExactly(1, "", 0, null);
  }

  @Test
  void aRealValueOfDebeziumsStopsTheTaskEvenBesideAZero() {
    assertStops(() -> cast.apply(events.unchained().delete(1, "MARKER", 0)), "public.t.code");
  }

  @Test
  void rowtidesOwnZerosAndBlanksAreValues() {
    assertStops(() -> cast.apply(events.delete(1, "", 0)), "public.t.code");
    assertStops(
        () -> compute.apply(events.update(new Row(1, "7", 0), new Row(1, "7", 4))),
        "DIVIDE_BY_ZERO");
  }
}
