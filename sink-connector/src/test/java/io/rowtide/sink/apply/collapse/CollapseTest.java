package io.rowtide.sink.apply.collapse;

import static io.rowtide.core.change.Unchanged.CELL;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import java.util.List;
import org.junit.jupiter.api.Test;

class CollapseTest {
  private static final Shape SHAPE = new Shape(new TableId("s", "t"), List.of(), List.of(0));

  private final Collapse collapse = new Collapse(SHAPE, false, 0);

  @Test
  void aKeyIsNewOnlyIfItsFirstChangeSaysSo() {
    collapse.add(Op.INSERT, new Row(1, "a"));
    collapse.add(Op.UPDATE, new Row(1, "b"));
    collapse.add(Op.DELETE, new Row(2, null));
    collapse.add(Op.INSERT, new Row(2, "c"));
    collapse.add(Op.SNAPSHOT, new Row(3, "d"));

    assertThat(collapse.writes(false).inserts()).containsExactly(new Row(1, "b"));
    assertThat(collapse.writes(false).upserts()).containsExactly(new Row(2, "c"), new Row(3, "d"));
  }

  @Test
  void unchangedCellsComeFromEarlierChangesButNeverFromADeletedRow() {
    collapse.add(Op.INSERT, new Row(1, "a", "b"));
    collapse.add(Op.UPDATE, new Row(1, CELL, "c"));
    collapse.add(Op.UPDATE, new Row(2, "a", CELL, CELL));
    collapse.add(Op.UPDATE, new Row(2, CELL, "b", CELL));
    collapse.add(Op.DELETE, new Row(3, "old", "old"));
    collapse.add(Op.INSERT, new Row(3, "new", CELL));

    Writes writes = collapse.writes(false);
    assertThat(writes.inserts()).containsExactly(new Row(1, "a", "c"));
    assertThat(writes.patches()).containsExactly(new Row(2, "a", "b", CELL));
    assertThat(writes.deletes()).containsExactly(new Row(3, "old", "old"));
  }

  @Test
  void aDeletedRowThatIsKeptHasItsLastValues() {
    collapse.add(Op.UPDATE, new Row(1, "a", "live"));
    collapse.add(Op.DELETE, new Row(1, CELL, "deleted"));
    collapse.add(Op.DELETE, new Row(2, CELL, "deleted"));

    assertThat(collapse.writes(true).upserts()).containsExactly(new Row(1, "a", "deleted"));
    assertThat(collapse.writes(true).deletes()).containsExactly(new Row(2, CELL, "deleted"));
  }
}
