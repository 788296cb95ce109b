package io.rowtide.sink.type;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.core.change.Literal;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.SourceType;
import io.rowtide.sink.fault.UnsupportedValueException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MappedTypeTest {
  @Test
  void entriesAreDividedByCommasOutsideParentheses() {
    assertThat(MappedType.parse("a:b : TEXT, price:decimal(38, 25),raw:bytes"))
        .containsOnly(
            Map.entry("a:b", new MappedType(ColumnType.of(Kind.STRING))),
            Map.entry("price", new MappedType(ColumnType.decimal(38, 25))),
            Map.entry("raw", new MappedType(ColumnType.of(Kind.BYTES))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"born", "born:date", "a:text b", "a:decimal(0,0)", "a:decimal(2,3)"})
  void anythingElseIsRefused(String text) {
    assertThatThrownBy(() -> MappedType.parse(text)).hasMessageContaining("column:type");
  }

  @Test
  void textHasTheFormOfTheSourcesLiterals() {
    assertThat(text(-3_000_070L, ofMySql(Kind.TIME, "time(6)"))).isEqualTo("-00:00:03.000070");
    assertThat(text(0L, ofMySql(Kind.TIMESTAMP, "datetime(0)"))).isEqualTo("1970-01-01 00:00:00");
    assertThat(text("1969-12-31T23:59:59.5Z", ofMySql(Kind.ZONED_TIMESTAMP, "timestamp(3)")))
        .isEqualTo("1969-12-31 23:59:59.500");
    assertThat(
            text(
                Arrays.asList("a", null, "null", "\" \\"),
                ColumnType.arrayOf(ColumnType.of(Kind.STRING))))
        .isEqualTo("{a,NULL,\"null\",\"\\\" \\\\\"}");
  }

  @Test
  void aDecimalIsNeverRounded() {
    MappedType mapping = new MappedType(ColumnType.decimal(3, 1));
    ColumnType from = ColumnType.of(Kind.VARIABLE_DECIMAL);

    assertThat(mapping.convert(new BigDecimal("-99.90"), from, false)).hasToString("-99.9");
    for (Object cell : List.of(new BigDecimal("0.01"), new BigDecimal("100"), new Literal("NaN"))) {
      assertThatThrownBy(() -> mapping.convert(cell, from, false))
          .isInstanceOf(UnsupportedValueException.class);
    }
  }

  private static Object text(Object cell, ColumnType from) {
    return new MappedType(ColumnType.of(Kind.STRING)).convert(cell, from, false);
  }

  private static ColumnType ofMySql(Kind kind, String declaration) {
    return ColumnType.of(kind).declaredAs(new SourceType("mysql", declaration));
  }
}
