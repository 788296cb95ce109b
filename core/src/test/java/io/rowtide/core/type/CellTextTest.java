package io.rowtide.core.type;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.Literal;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Masks hash these texts and mirrors store them, so a change here changes users' data. */
class CellTextTest {
  @Test
  void numbersHaveNoExponent() {
    assertThat(text(new BigDecimal("1.50E+3"), Kind.VARIABLE_DECIMAL)).isEqualTo("1500");
    assertThat(text(1e10, Kind.FLOAT64)).isEqualTo("10000000000");
    assertThat(text(0.1f, Kind.FLOAT32)).isEqualTo("0.1");
    assertThat(text(new Literal("NaN"), Kind.FLOAT64)).isEqualTo("NaN");
  }

  @Test
  void timesAreIso8601WithNoTrailingZeros() {
    assertThat(text(3_000_000, Kind.DATE)).isEqualTo("+10183-09-21");
    assertThat(text(36_000_000_000L, Kind.TIME)).isEqualTo("10:00:00");
    assertThat(text(-3_020_399_010_000L, Kind.TIME)).isEqualTo("-838:59:59.01");
    assertThat(text(-1L, Kind.TIMESTAMP)).isEqualTo("1969-12-31T23:59:59.999999");
    assertThat(text(100L, Kind.NANO_TIME)).isEqualTo("00:00:00.0000001");
  }

  @Test
  void sqlHasNoPlusSignAndNoLetterT() {
    assertThat(CellText.sqlDate(3_000_000)).isEqualTo("10183-09-21");
    assertThat(CellText.sqlTimestamp(-500_000)).isEqualTo("1969-12-31 23:59:59.5");
  }

  @Test
  void anArrayQuotesEachValue() {
    List<byte[]> elements = Arrays.asList(new byte[] {10}, null);
    assertThat(CellText.of(elements, ColumnType.arrayOf(ColumnType.of(Kind.BYTES))))
        .isEqualTo("{\"\\\\x0a\",NULL}");
  }

  private static String text(Object cell, Kind kind) {
    return CellText.of(cell, ColumnType.of(kind));
  }
}
