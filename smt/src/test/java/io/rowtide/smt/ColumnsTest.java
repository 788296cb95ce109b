package io.rowtide.smt;

import static io.rowtide.smt.Events.INT;
import static io.rowtide.smt.Events.TEXT;
import static io.rowtide.smt.Events.assertStops;
import static io.rowtide.smt.Events.cells;
import static io.rowtide.smt.Events.configured;
import static io.rowtide.smt.Events.names;
import static io.rowtide.smt.Events.read;
import static io.rowtide.smt.Events.wire;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.chain.Link;
import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Literal;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Unchanged;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import java.util.Arrays;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Selecting, renaming and casting. */
class ColumnsTest {
  private final Events users = new Events("users", 1, "id", INT, "name", TEXT, "bio", TEXT);

  private static SourceRecord cast(String rules, SourceRecord record) {
    return configured(new CastColumns<>(), "rules", rules).apply(record);
  }

  private static SourceRecord rename(String rules, SourceRecord record) {
    return configured(new RenameColumns<>(), "rules", rules).apply(record);
  }

  private static SourceRecord select(SourceRecord record, String... settings) {
    return configured(new SelectColumns<>(), settings).apply(record);
  }

  @Test
  void selectsWhatIsNamedAndTheKey() {
    SourceRecord record = users.update(null, new Row(1, new Literal("MARKER"), Unchanged.CELL));

    assertThat(cells(select(record, "columns", "users.bio"))).containsExactly(1, Unchanged.CELL);
    assertThat(wire(select(record, "columns.exclude", "*.name"))).doesNotContain("MARKER");
    assertThat(names(select(record, "columns", "users.*", "columns.exclude", "*.bio")))
        .containsExactly("id", "name");
    assertThat(select(record, "columns", "orders.total")).isSameAs(record);
  }

  @Test
  void refusesToDropTheKeyOrAColumnThatIsNotThere() {
    SourceRecord record = users.insert(1, "", "");

    assertStops(() -> select(record, "columns.exclude", "*.id"), "users.id", "key");
    assertStops(() -> select(record, "columns.exclude", "users.ssn"), "no such column");
  }

  @Test
  void renamesInKeyRowsAndListsAndCanSwapNames() {
    SourceRecord renamed =
        rename(
            "users.id:\"User No.\", users.name:bio, users.bio:name",
            users.update(null, new Row(1, new Literal("x"), Unchanged.CELL)));

    assertThat(names(renamed)).containsExactly("User No.", "bio", "name");
    assertThat(read(renamed).shape().keyNames()).containsExactly("User No.");
    assertThat(cells(renamed)).containsExactly(1, new Literal("x"), Unchanged.CELL);
  }

  @Test
  void refusesANameThatIsTakenAndKeepsThatOfARowId() {
    assertStops(() -> rename("*.name:bio", users.insert(1, "", "")), "two columns named bio");
    assertStops(
        () -> rename("*._row_id:id", new Events("log", 1, "_row_id", TEXT).insert("a")), "Mask");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "smallint | ' 12 ' | 12",
        "BIGINT | 9223372036854775807 | 9223372036854775807",
        "integer | 7.00 | 7",
        "integer | true | 1",
        "boolean | 0 | false",
        "decimal(5, 2) | 1.5 | 1.50",
        "double | 0.1 | 0.1",
        "double | 1e22 | 10000000000000000000000",
        "double | NaN | NaN",
        "date | 2024-02-29 | 2024-02-29",
        "timestamp | 1969-12-31 23:59:59.000001 | 1969-12-31T23:59:59.000001",
        "uuid | A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11 | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"
      })
  void castsTextAndBack(String type, String text, String back) {
    SourceRecord there = cast("users.name:" + type, users.insert(1, text, null));

    assertThat(read(there).shape().columns().get(1).type()).isNotEqualTo(TEXT);
    assertThat(cells(cast("users.name:text", there))).containsExactly(1, back, null);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "smallint | 40000",
        "integer | 1.5",
        "integer | MARKER",
        "bigint | 1e999999999",
        "boolean | 2",
        "decimal(5,2) | 1.234",
        "decimal(5,2) | 1000",
        "double | 9007199254740993",
        "double | 1e-400",
        "date | 2023-02-29",
        "date | 2023-02-01 10:00:00",
        "timestamp | 2023-02-01T10:00:00Z",
        "uuid | 1-1-1-1-1"
      })
  void stopsAtAValueThatACastWouldChange(String type, String text) {
    assertStops(() -> cast("users.name:" + type, users.insert(1, text, null)), "users.name", type);
  }

  @Test
  void aSeventhDigitIsKeptAsTextAndNeverRoundedAway() {
    Events fine =
        new Events(
            "t", 0, "d", ColumnType.of(Kind.NANO_TIMESTAMP), "c", ColumnType.of(Kind.NANO_TIME));

    assertThat(cells(cast("t.*:text", fine.insert(-100L, 100L))))
        .containsExactly("1969-12-31T23:59:59.9999999", "00:00:00.0000001");
    assertThat(cells(cast("t.d:timestamp", fine.insert(-1000L, null)))).containsExactly(-1L, null);
    assertStops(() -> cast("t.d:timestamp", fine.insert(-100L, null)), "t.d", "timestamp");
  }

  @Test
  void castsTimesBytesArraysAndLiteralsToText() {
    ColumnType time = ColumnType.of(Kind.TIME);
    Events events =
        new Events(
            "t",
            0,
            "a",
            time,
            "b",
            time,
            "c",
            ColumnType.of(Kind.BYTES),
            "d",
            ColumnType.arrayOf(TEXT),
            "e",
            time,
            "f",
            ColumnType.of(Kind.FLOAT32));

    SourceRecord record =
        events.insert(
            -3_000_070L,
            0L,
            new byte[] {-1},
            Arrays.asList("a\"", null),
            new Literal("24:00:00"),
            0.1f);

    assertThat(cells(cast("t.*:text", record)))
        .containsExactly(
            "-00:00:03.00007", "00:00:00", "\\xff", "{\"a\\\"\",NULL}", "24:00:00", "0.1");
  }

  @Test
  void castsAKeyOnlyWhileKeysStayDistinct() {
    Events codes = new Events("t", 1, "id", TEXT);

    assertThat(((Struct) cast("t.id:bigint", codes.insert("1")).key()).get("id")).isEqualTo(1L);
    assertStops(() -> cast("t.id:bigint", codes.insert("01")), "t.id", "key");
  }

  @Test
  void castsDebeziumsDeleteThoughItHasBlanksForWhatWasNotLogged() {
    assertThat(cells(cast("users.bio:integer", Debezium.event("d", "k", ""))))
        .containsExactly("k", null, null);
  }

  @Test
  void stopsWhereAPlainRowCannotSayThatACellIsUnchanged() {
    assertStops(
        () -> cast("users.bio:integer", Debezium.unwrapped("k", Debezium.PLACEHOLDER)),
        "REPLICA IDENTITY FULL");
  }

  @Test
  void aRefreshedRangeKeepsTheRestOfItsLink() {
    Link resumed =
        new Link(
            Events.LINK.position(),
            Events.LINK.prev(),
            50,
            40,
            Scope.parse("swap 1 9 name"),
            Events.LINK.prev());
    SourceRecord record = users.linked(resumed).record(Op.SNAPSHOT, null, new Row(1, "2", ""));

    assertThat(read(rename("users.bio:about", record)).link()).isEqualTo(resumed);
  }

  @Test
  void aSweptRangeFollowsItsColumnOrLosesItsBounds() {
    SourceRecord record =
        users
            .ending(Scope.parse("sweep 7 * 9 name"))
            .record(Op.SNAPSHOT, null, new Row(1, "2", ""));

    assertThat(read(rename("users.name:day", record)).link().scope().text())
        .isEqualTo("sweep 7 * 9 day");
    assertThat(read(cast("users.name:integer", record)).link().scope().text()).isEqualTo("sweep 7");
  }

  @Test
  void followsTheColumnOfARefreshedRangeOrRefuses() {
    SourceRecord record =
        users.ending(Scope.parse("swap 1 9 name")).record(Op.SNAPSHOT, null, new Row(1, "2", ""));

    assertThat(read(rename("users.name:\"a day\"", record)).link().scope().text())
        .isEqualTo("swap 1 9 a day");
    assertThat(read(rename("users.name:day", users.truncate())).link().scope().text())
        .isEqualTo("swap 1 9 day");
    assertStops(() -> select(record, "columns", "users.bio"), "range of its column name");
    assertStops(() -> cast("users.name:integer", record), "range of its column name");
  }
}
