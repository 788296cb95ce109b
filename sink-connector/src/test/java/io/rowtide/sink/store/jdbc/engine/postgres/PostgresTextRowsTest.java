package io.rowtide.sink.store.jdbc.engine.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.core.change.Literal;
import io.rowtide.core.change.Row;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.fault.BadValueException;
import io.rowtide.sink.store.Rows;
import io.rowtide.sink.store.jdbc.dialect.LoadField;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class PostgresTextRowsTest {
  @Test
  void textIsEscapedForCopyAndOnceMoreInAnArray() {
    assertThat(copy(Kind.STRING, "é\t\\N\r\n😀?")).isEqualTo("é\\t\\\\N\\r\\n😀?");
    assertThat(copy(Kind.STRING, null)).isEqualTo("\\N");
    assertThat(copy(Kind.BYTES, new byte[] {0, -1})).isEqualTo("\\\\x00ff");
    ColumnType texts = ColumnType.arrayOf(ColumnType.of(Kind.STRING));
    assertThat(
            copy(
                new LoadField("c", 0, texts, "text[]", false), Arrays.asList("NULL", null, "\"\\")))
        .isEqualTo("{\"NULL\",NULL,\"\\\\\"\\\\\\\\\"}");
    assertThat(copy(new LoadField("c", 0, texts, "box[]", false), List.of("a", "b")))
        .isEqualTo("{\"a\";\"b\"}");
  }

  @Test
  void numbersKeepEveryDigit() {
    assertThat(copy(Kind.INT64, Long.MIN_VALUE)).isEqualTo("-9223372036854775808");
    assertThat(copy(Kind.INT64, Long.MAX_VALUE)).isEqualTo("9223372036854775807");
    assertThat(copy(Kind.VARIABLE_DECIMAL, new BigDecimal("1.0E-8"))).isEqualTo("0.000000010");
    assertThat(copy(Kind.FLOAT32, 0.1f)).isEqualTo("0.10000000149011612");
    assertThat(copy(Kind.FLOAT64, new Literal("-0"))).isEqualTo("-0");
  }

  @Test
  void yearsBeforeOneAreBcAndLateOnesHaveNoSign() {
    assertThat(copy(Kind.DATE, (int) LocalDate.of(0, 2, 29).toEpochDay()))
        .isEqualTo("0001-02-29 BC");
    assertThat(copy(Kind.DATE, (int) LocalDate.of(12345, 1, 2).toEpochDay()))
        .isEqualTo("12345-01-02");
    assertThat(copy(Kind.TIMESTAMP, -1L)).isEqualTo("1969-12-31 23:59:59.999999");
    assertThat(copy(Kind.ZONED_TIMESTAMP, "-0043-03-15T12:00:00Z"))
        .isEqualTo("0044-03-15 12:00:00Z BC");
    assertThat(copy(Kind.ZONED_TIMESTAMP, "+10000-01-01T00:00:00Z"))
        .isEqualTo("10000-01-01 00:00:00Z");
  }

  @Test
  void whatTheServerWouldChangeIsRefusedByColumn() {
    assertThatThrownBy(() -> copy(Kind.STRING, "half \ud83d")).hasMessageContaining("column c");
    assertThatThrownBy(() -> copy(Kind.TIME, -1L)).isInstanceOf(BadValueException.class);
    assertThatThrownBy(() -> copy(Kind.ZONED_TIMESTAMP, "2020-01-01T00:00:00.0000001Z"))
        .hasMessageContaining("finer than a microsecond");
  }

  @Test
  void aNulIsReplacedButNeverInAKey() {
    assertThat(copy(Kind.STRING, "a\0b")).isEqualTo("a_b");
    LoadField key = new LoadField("c", 0, ColumnType.of(Kind.STRING), "text", true);
    assertThatThrownBy(() -> copy(key, "a\0b")).hasMessageContaining("two keys");
  }

  private static String copy(Kind kind, Object cell) {
    return copy(new LoadField("c", 0, ColumnType.of(kind), "any", false), cell);
  }

  private static String copy(LoadField field, Object cell) {
    PostgresCopyBuffer out = new PostgresCopyBuffer(1);
    new PostgresTextRows(List.of(field), "_")
        .line(Rows.of(List.of(new Row(new Object[] {cell}))), 0, out);
    String line = out.take();
    assertThat(line).endsWith("\n");
    return line.substring(0, line.length() - 1);
  }
}
