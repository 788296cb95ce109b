package io.rowtide.sink.apply.collapse;

import static io.rowtide.core.change.Unchanged.CELL;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableBatch;
import io.rowtide.core.change.TableId;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.ColumnMappings;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.NamingRules;
import io.rowtide.sink.store.WriteStep;
import io.rowtide.sink.store.WriteStep.Action;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CollapseTest {
  private static final ColumnType TEXT = ColumnType.of(Kind.STRING);
  private static final Shape SHAPE =
      new Shape(
          new TableId("s", "t"),
          List.of(new Column("id", TEXT), new Column("a", TEXT), new Column("b", TEXT)),
          List.of(0));

  private final List<Change> changes = new ArrayList<>();

  @Test
  void aKeyIsNewOnlyIfItsFirstChangeSaysSo() {
    add(Op.INSERT, 1, "a", null);
    add(Op.UPDATE, 1, "b", null);
    add(Op.DELETE, 2, null, null);
    add(Op.INSERT, 2, "c", null);
    add(Op.SNAPSHOT, 3, "d", null);
    IntStream.range(10, 300).forEach(id -> add(Op.INSERT, id, "new", null));

    assertThat(rows(WriteMode.MIRROR, Action.INSERT)).hasSize(291).startsWith(row(1, "b", null));
    assertThat(rows(WriteMode.MIRROR, Action.MERGE))
        .containsExactly(row(2, "c", null), row(3, "d", null));
  }

  @Test
  void unchangedCellsComeFromEarlierChangesButNeverFromADeletedRow() {
    add(Op.INSERT, 1, "a", "b");
    add(Op.UPDATE, 1, CELL, "c");
    add(Op.UPDATE, 2, "a", CELL);
    add(Op.UPDATE, 4, "a", CELL);
    add(Op.UPDATE, 4, CELL, "b");
    add(Op.DELETE, 3, "old", "old");
    add(Op.INSERT, 3, "new", CELL);

    assertThat(rows(WriteMode.MIRROR, Action.MERGE))
        .containsExactlyInAnyOrder(row(1, "a", "c"), row(4, "a", "b"));
    assertThat(rows(WriteMode.MIRROR, Action.PATCH)).containsExactly(row(2, "a", CELL));
    assertThat(rows(WriteMode.MIRROR, Action.DELETE)).containsExactly(row(3, "old", "old"));
  }

  @Test
  void aDeletedRowThatIsKeptHasItsLastValues() {
    add(Op.UPDATE, 1, "a", "live");
    add(Op.DELETE, 1, null, null);
    add(Op.DELETE, 2, null, null);

    assertThat(rows(WriteMode.SOFT_DELETE, Action.MERGE)).containsExactly(row(1, "a", "live"));
    assertThat(rows(WriteMode.SOFT_DELETE, Action.PATCH)).containsExactly(row(2, CELL, CELL));
    assertThat(plan(WriteMode.SOFT_DELETE))
        .allSatisfy(step -> assertThat(step.rows().cell(0, 6)).as("_deleted").isEqualTo(true));
  }

  private void add(Op op, Object... cells) {
    boolean deletes = op == Op.DELETE;
    changes.add(Change.of(SHAPE, op, deletes ? row(cells) : null, deletes ? null : row(cells), 0));
  }

  private List<Row> rows(WriteMode mode, Action action) {
    return plan(mode).stream()
        .filter(step -> step.action() == action)
        .map(WriteStep.OfRows::rows)
        .flatMap(
            rows ->
                IntStream.range(0, rows.size())
                    .mapToObj(at -> row(rows.cell(at, 0), rows.cell(at, 1), rows.cell(at, 2))))
        .toList();
  }

  private List<WriteStep.OfRows> plan(WriteMode mode) {
    MirrorSchema schema =
        MirrorSchema.of(
            SHAPE,
            mode,
            Map.of(),
            new NamingRules(63, Set.of(), Set.of()),
            type -> "any",
            Optional.empty());
    long[] zeros = new long[changes.size()];
    TransactionChanges rows =
        new TransactionChanges(new TableBatch(SHAPE, changes), zeros, zeros, "");
    return new WritePlanner(rows, ColumnMappings.none(schema), false)
        .plan(false, true).stream().map(WriteStep.OfRows.class::cast).toList();
  }

  private static Row row(Object... cells) {
    return new Row(cells);
  }
}
