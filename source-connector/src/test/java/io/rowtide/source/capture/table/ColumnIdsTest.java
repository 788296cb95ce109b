package io.rowtide.source.capture.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.ColumnId;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableBatch;
import io.rowtide.core.change.TableId;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.source.catalog.ColumnEdit;
import io.rowtide.source.catalog.SourceTable;
import io.rowtide.source.catalog.TableColumns;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** In a catalog, a column's place is its number, a dash was dropped, and a star is excluded. */
class ColumnIdsTest {
  private static final TableId ID = new TableId("s", "t");

  private record Table(Shape shape, TableColumns allColumns) implements SourceTable {
    @Override
    public String fingerprint() {
      return "";
    }

    @Override
    public Optional<String> carryForward(String earlier) {
      return Optional.empty();
    }
  }

  private ColumnIds ids = new ColumnIds("");
  private String identity = "16384";
  private long lineage;
  private boolean startsAfresh;

  @Test
  void aNewLineageFollowsARenameAndLeavesAnUnstoredAdditionToItsName() {
    catalog("k a");
    emit("k a");
    startsAfresh = true;
    catalog("k x c");

    assertThat(emit("k x c")).isEqualTo("k x<a c");
  }

  @Test
  void aLostColumnsIdIsNotGivenAgainWithItsNumber() {
    catalog("k");
    catalog("k a");
    String lost = identify("k a").columns().get(1).id();
    ids = new ColumnIds("");
    startsAfresh = true;
    catalog("k");
    catalog("k b");

    assertThat(identify("k b").columns().get(1).id()).startsWith("new:").isNotEqualTo(lost);
  }

  @Test
  void columnsThatWereNeverRenamedOrAddedHaveNoId() {
    catalog("k a b");
    assertThat(emit("k a b")).isEqualTo("k a b");
    catalog("k - b");
    assertThat(emit("k b")).isEqualTo("k b");
  }

  @Test
  void aCatalogThatIsAheadNumbersNamesThatItNeverSaw() {
    catalog("k - a b");
    emit("k a b");
    catalog("k - b a c");

    assertThat(emit("k a b")).isEqualTo("k a b");
    assertThat(emit("k x b")).isEqualTo("k x<a b");
    assertThat(emit("k x a")).isEqualTo("k x<a a<b");
    assertThat(emit("k b a c")).isEqualTo("k b<a a<b c+");
  }

  @Test
  void aNameThatCouldBeEitherColumnProvesNothing() {
    catalog("k a");
    emit("k a");
    catalog("k - c");

    assertThat(emit("k x")).isEqualTo("k x");
    assertThat(emit("k c")).isEqualTo("k c+");
  }

  @Test
  void aColumnThatTheLogLeavesOutIsStillKnown() {
    catalog("k *s a b");
    emit("k a b");
    catalog("k *s x y");

    assertThat(emit("k y")).isEqualTo("k y<b");
    assertThat(emit("k x y")).isEqualTo("k x<a y<b");
  }

  @Test
  void aTableThatIsMadeAnewProvesNothing() {
    catalog("k a");
    emit("k a");
    identity = "16999";
    catalog("k b");

    assertThat(emit("k b")).isEqualTo("k b");
  }

  @Test
  void aRestartFromAnEarlierCheckpointGivesTheSameIds() {
    catalog("k a");
    String checkpoint = ids.text();
    catalog("k b a");
    Shape first = identify("k b a");

    ids = new ColumnIds(checkpoint);
    catalog("k b a");
    assertThat(identify("k b a")).isEqualTo(first);
  }

  @Test
  void withoutNumbersTheLogsStatementsAreTheProof() {
    identity = "";
    catalog("k a b");
    ids.edit(List.of(new ColumnEdit("A", "b"), new ColumnEdit("b", "a")), 7);
    assertThat(emit("k b a")).isEqualTo("k b<a a<b");

    ids.edit(
        List.of(new ColumnEdit("b", "c"), new ColumnEdit("a", ""), new ColumnEdit("", "a")), 8);
    catalog("k c a");
    assertThat(emit("k c a")).isEqualTo("k c<a a+");
  }

  @Test
  void aColumnThatIsRenamedIntoAnExclusionKeepsItsId() {
    catalog("k a b");
    emit("k a b");
    assertThat(ids.excluded()).isEmpty();
    catalog("k *s c");
    emit("k c");
    assertThat(ids.excluded()).map(ColumnIdsTest::describe).containsExactly("<a");
    catalog("k *s *t *u");
    assertThat(ids.excluded()).map(ColumnIdsTest::describe).containsExactly("<a", "<b", "+");
  }

  @Test
  void withoutNumbersAnExcludedColumnIsNewsUntilTheLogSaysWhichItWas() {
    identity = "";
    catalog("k a");
    catalog("k *s");
    assertThat(ids.excluded()).hasSize(1).map(ColumnIdsTest::describe).doesNotContain("<a");
    ids.edit(List.of(new ColumnEdit("a", "*s")), 7);
    assertThat(ids.excluded()).map(ColumnIdsTest::describe).containsExactly("<a");
  }

  /** Each check follows a restart, so that only what is stored counts. */
  private void catalog(String names) {
    List<TableColumns.Entry> entries = new ArrayList<>();
    String[] all = names.split(" ", -1);
    for (int i = 0; i < all.length; i++) {
      if (!all[i].equals("-")) {
        entries.add(new TableColumns.Entry(all[i], "", identity.isEmpty() ? 0 : i + 1));
      }
    }
    ids = new ColumnIds(ids.text());
    if (startsAfresh) {
      ids.beginLineage();
      lineage++;
      startsAfresh = false;
    }
    ids.follow(
        new Table(
            shape(names.replaceAll(" (-|\\*\\w)", "")),
            new TableColumns(ID, identity, entries, List.of("k"))),
        lineage);
  }

  /** Shows a renamed column as {@code new<old}, and an added one as {@code name+}. */
  private String emit(String names) {
    return identify(names).columns().stream()
        .map(column -> column.name() + describe(column.id()))
        .collect(Collectors.joining(" "));
  }

  private Shape identify(String names) {
    Shape shape = shape(names);
    Row row = new Row(new Object[shape.columns().size()]);
    return ids.identify(TableBatch.of(Change.of(shape, Op.INSERT, null, row, 0)));
  }

  private static String describe(String id) {
    return ColumnId.isAdded(id)
        ? "+"
        : Stream.of("a", "b")
            .filter(name -> ColumnId.isOf(id, name, ColumnId.NONE))
            .map(name -> "<" + name)
            .findAny()
            .orElse(id);
  }

  private static Shape shape(String names) {
    List<Column> columns =
        Stream.of(names.split(" ", -1))
            .map(name -> new Column(name, ColumnType.of(Kind.INT32)))
            .toList();
    return new Shape(ID, columns, List.of(0));
  }
}
