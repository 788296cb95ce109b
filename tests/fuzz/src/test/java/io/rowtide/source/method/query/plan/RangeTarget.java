package io.rowtide.source.method.query.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.fuzz.Choices;
import io.rowtide.fuzz.Refusal;
import io.rowtide.fuzz.Target;
import io.rowtide.source.read.CursorBounds;
import io.rowtide.source.read.CursorType;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;

/**
 * A range gives bounds that are safe in SQL, and that give the same range when they are typed in. A
 * stride that is accepted for it moves forwards.
 */
public final class RangeTarget implements Target {
  private static final ZonedDateTime NOW =
      ZonedDateTime.of(2024, 3, 31, 12, 0, 0, 0, ZoneId.of("Europe/Berlin"));

  @Override
  public List<byte[]> seeds() {
    return List.of(
        Choices.seed("-100, 999999999999999999;100000000000000000", 0),
        Choices.seed("today-7,yesterday;1w", 1),
        Choices.seed("1000-01-01,8999-12-31 23:59:59.999999;9999 years", 2),
        Choices.seed("2024-03-31T02:30+05:30,2024-04-01 00:00Z[UTC];12h", 3));
  }

  @Override
  public void accept(byte[] input) throws Exception {
    Choices choices = new Choices(input);
    CursorType axis = choices.among(CursorType.values());
    String[] typed = (choices.restAsText() + ";").split(";", -1);
    CursorBounds span = span(typed[0], axis).orElse(null);
    if (span == null || span.from() == span.to()) {
      return;
    }
    assertThat(span.from()).isLessThan(span.to());
    assertThat(span.condition("c", CursorBounds::literal))
        .matches("c( IS NOT NULL| >= '?[-\\d:. ]+'?) AND c < '?[-\\d:. ]+'?");
    span(axis.text(span.from()) + "," + axis.text(span.to() - 1), axis)
        .ifPresent(again -> assertThat(again).isEqualTo(span));

    Refusal.or(
            () -> {
              Optional<BackfillStep> stride = BackfillStep.parse(typed[1]);
              stride.ifPresent(found -> found.check(span));
              return stride.orElse(null);
            },
            IllegalArgumentException.class)
        .ifPresent(stride -> assertThat(stride.after(span.to(), axis)).isGreaterThan(span.to()));
  }

  private static Optional<CursorBounds> span(String text, CursorType axis) throws Exception {
    return Refusal.or(
        () ->
            CursorRange.parse(text)
                .map(range -> range.on(new CursorBounds(0, axis, 0, 0), NOW))
                .orElse(null),
        IllegalArgumentException.class);
  }
}
