package io.rowtide.smt;

import static io.rowtide.smt.Events.INT;
import static io.rowtide.smt.Events.TEXT;
import static io.rowtide.smt.Events.assertStops;
import static io.rowtide.smt.Events.cells;
import static io.rowtide.smt.Events.configured;
import static io.rowtide.smt.Events.names;
import static io.rowtide.smt.Events.read;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.Literal;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Unchanged;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.config.ConfigValue;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ComputeColumnsTest {
  private final Events people =
      new Events(
          "people",
          1,
          "id",
          INT,
          "first",
          TEXT,
          "Last Name",
          TEXT,
          "type",
          TEXT,
          "total",
          ColumnType.decimal(30, 2),
          "born",
          ColumnType.of(Kind.DATE),
          "active",
          ColumnType.of(Kind.BOOLEAN),
          "tags",
          ColumnType.arrayOf(TEXT));
  private final Events notes = new Events("notes", 1, "id", INT, "title", TEXT, "body", TEXT);

  private static SourceRecord compute(String rules, SourceRecord record) {
    return configured(new ComputeColumns<>(), "rules", rules).apply(record);
  }

  private SourceRecord person(Object total, Object born) {
    return people.insert(7, " zoë ", "Ng", "a;b", total, born, true, List.of("x", "y"));
  }

  private static Object result(String expression, SourceRecord record) {
    List<Object> cells = cells(compute("*.result: " + expression, record));
    return cells.get(cells.size() - 1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '~',
      value = {
        "first.trim().upper() + ' ' + `Last Name` # ZOË Ng",
        "type.split(';')[1] + \"first\" # bfirst",
        "id * 2 + 1 # 15",
        "total > 12 && active # true",
        "total * 2.0 # 25.0",
        "math.round(total / 4.0) # 3.0",
        "born.getFullYear() # 1971",
        "born + duration('90m') # 1971-01-01T01:30:00Z",
        "tags.exists(t, t == 'y') && 'x' in tags # true",
        "first.matches(r'^\\szo') # true",
        "id > 9 ? first : null # ",
        "'first' # first"
      })
  void computes(String expression, String expected) {
    assertThat(Objects.toString(result(expression, person(new BigDecimal("12.50"), 365)), null))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '~',
      value = {
        "first.upper() + 'x' # ",
        "first.trim() # ",
        "total > 1 # ",
        "!active # ",
        "active && id == 7 # ",
        "active || id == 7 # true",
        "active ? 1 : 2 # ",
        "born.getFullYear() # ",
        "size(tags) # ",
        "tags.exists(t, t == 'y') # ",
        "string(total) # ",
        "[first, 'a', 'b'].join('-') # a-b",
        "active && id == 8 # false",
        "born == null # true",
        "first != 'x' # true",
        "first == null ? 'none' : first # none"
      })
  void carriesNullThroughOperatorsAndFunctions(String expression, String expected) {
    SourceRecord empty = people.insert(7, null, null, null, null, null, null, null);

    assertThat(Objects.toString(result(expression, empty), null)).isEqualTo(expected);
  }

  @Test
  void replacesAColumnInPlaceAndAddsOthersFromTheOldRow() {
    SourceRecord computed =
        compute(
            "notes.TITLE: size(title);\r\n notes.copy: title; other.x: y;",
            notes.update(new Row(1, "a", null), new Row(1, "bc", null)));

    assertThat(names(computed)).containsExactly("id", "title", "body", "copy");
    assertThat(cells(read(computed).before())).containsExactly(1, 1L, null, "a");
    assertThat(cells(computed)).containsExactly(1, 2L, null, "bc");
  }

  @Test
  void inventsNothingForADeleteThatHasOnlyItsKey() {
    assertThat(result("title == null ? 'none' : title", notes.delete(1, null, null))).isNull();
  }

  @Test
  void needsAnUnchangedValueOnlyBesideOneThatMayHaveChanged() {
    SourceRecord update = notes.update(null, new Row(1, "MARKER", Unchanged.CELL));

    assertThat(result("size(body) + id", update)).isEqualTo(Unchanged.CELL);
    assertStops(() -> result("title + body", update), "reads body", "REPLICA IDENTITY FULL");
  }

  @Test
  void carriesNumbersThatJsonCannotAsLiterals() {
    assertThat(result("total + 1.0", person(new Literal("NaN"), 1))).isEqualTo(new Literal("NaN"));
  }

  @Test
  void stopsAtAValueThatCelCannotHold() {
    assertStops(
        () -> result("total > 1", person(new BigDecimal("1234567890123456789.01"), 1)),
        "people.total");
    assertStops(
        () -> result("born.getFullYear()", person(null, new Literal("infinity"))), "people.born");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      value = {
        "int(title) # BAD_FORMAT",
        "body == null ? int(title) : 0 # BAD_FORMAT",
        "body == null ? title.substring(99) : '' # INTERNAL_ERROR",
        "id / 0 # DIVIDE_BY_ZERO",
        "titel # [id, title, body]",
        "`id + 1` # [id, title, body]",
        "title + 1 # overload",
        "title.getClass() # getClass",
        "[title] # no column holds"
      })
  void stopsWithoutQuotingAValue(String expression, String word) {
    assertStops(() -> result(expression, notes.insert(1, "MARKER", null)), "notes.result", word);
  }

  @Test
  void boundsTheWorkOfAnExpression() {
    SourceRecord record = notes.insert(1, "a,".repeat(1000), null);

    assertStops(
        () -> result("title.split(',').all(a, title.split(',').all(b, true))", record),
        "ITERATION_BUDGET_EXCEEDED");
  }

  @Test
  void refusesToReplaceAKeyColumn() {
    assertStops(() -> compute("notes.id: id / 2", notes.insert(1, "", "")), "notes.id", "key");
  }

  @Test
  void reportsWhatItCannotReadWhenTheConfigIsValidated() {
    for (String rules :
        List.of(
            "t.a: b = 1",
            "t.a: 'open",
            "t.a:",
            "t.*: 1",
            "a: 1",
            "t.a: " + "(".repeat(2000) + "1" + ")".repeat(2000),
            "t.a: " + "1+".repeat(6000) + "1")) {
      assertThat(new ComputeColumns<>().config().validate(Map.of("rules", rules)))
          .flatMap(ConfigValue::errorMessages)
          .singleElement()
          .asString()
          .startsWith("rules is not valid.");
    }
  }
}
