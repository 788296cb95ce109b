package io.rowtide.source.method.query.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.source.read.CursorBounds;
import io.rowtide.source.read.CursorType;
import java.time.ZonedDateTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CursorRangeTest {
  private static final ZonedDateTime NOW =
      ZonedDateTime.parse("2024-04-01T00:30+02:00[Europe/Berlin]");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      NUMBER    | -5, 200                | -5                   | 201
      DATE      | 2023-01-01,2023-12-31  | 2023-01-01           | 2024-01-01
      DATE      | today - 7, Today       | 2024-03-25           | 2024-04-02
      TIMESTAMP | 2023-03-05             | 2023-03-05T00:00:00  | 2023-03-06T00:00:00
      TIMESTAMP | 2023-03-05 08:00       | 2023-03-05T08:00:00  | 2023-03-05T08:00:00.000001
      INSTANT   | yesterday              | 2024-03-30T23:00:00Z | 2024-03-31T22:00:00Z
      INSTANT   | 2023-03-05t08:00+09:00 | 2023-03-04T23:00:00Z | 2023-03-04T23:00:00.000001Z
      """)
  void includesBothEndsAndTheWholeOfADay(
      CursorType cursorType, String text, String from, String to) {
    CursorBounds bounds = bounds(cursorType, text);
    assertThat(List.of(cursorType.text(bounds.from()), cursorType.text(bounds.to())))
        .containsExactly(from, to);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      NUMBER    | 2023-01-01        | whole numbers
      NUMBER    | 9,1               | Swap them
      NUMBER    | 1,2,3             | a comma between
      DATE      | 2023-02-30        | dates such as
      DATE      | 2023-01-01 08:00  | holds dates
      TIMESTAMP | 2023-01-01 08:00Z | has no zone
      INSTANT   | 2023-01-01,       | holds times
      """)
  void refusesWhatDoesNotSuitTheColumn(CursorType cursorType, String text, String words) {
    assertThatThrownBy(() -> bounds(cursorType, text))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(words);
  }

  @Test
  void stridesFollowTheCalendarAndAreBounded() {
    CursorBounds year = bounds(CursorType.DATE, "2024-02-01,2025-01-31");
    assertThat(
            CursorType.DATE.text(
                BackfillStep.parse("1 Month").orElseThrow().after(year.from(), CursorType.DATE)))
        .isEqualTo("2024-03-01");
    assertThatThrownBy(() -> BackfillStep.parse("7").orElseThrow().check(year))
        .hasMessageContaining("7d");
    assertThatThrownBy(
            () ->
                BackfillStep.parse("1")
                    .orElseThrow()
                    .check(bounds(CursorType.NUMBER, "1,999999999")))
        .hasMessageContaining("Lengthen");
  }

  @Test
  void cronKeepsItsZone() {
    assertThat(
            CursorType.instant(
                Schedule.parse("30  2 * * mon-fri")
                    .next(CursorType.ticks(NOW.toInstant()), NOW.getZone())))
        .isEqualTo("2024-04-01T00:30:00Z");
    assertThatThrownBy(() -> Schedule.parse("nightly")).hasMessageContaining("30 2 * * *");
  }

  private static CursorBounds bounds(CursorType cursorType, String text) {
    return CursorRange.parse(text).orElseThrow().on(new CursorBounds(0, cursorType, 0, 0), NOW);
  }
}
