package io.rowtide.source.engine.mysql.types;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.Literal;
import io.rowtide.fuzz.Choices;
import io.rowtide.fuzz.Target;
import io.rowtide.source.engine.mysql.binlog.Binlog;
import io.rowtide.source.engine.mysql.binlog.BinlogBuffer;
import io.rowtide.source.engine.mysql.binlog.BinlogColumn;
import io.rowtide.source.engine.mysql.binlog.BinlogColumnType;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Packed decimals and times. A value that is read must be one that packs to the same bytes, and
 * bytes that some value packs to must be read.
 */
public final class LoggedValueTarget implements Target {
  private static final int[] BYTES_OF_DIGITS = {0, 1, 1, 2, 2, 3, 3, 4, 4, 4};
  private static final Pattern MOMENT =
      Pattern.compile(
          "(\\d{4})-(\\d\\d)-(\\d\\d)(?:[ T](\\d\\d):(\\d\\d)(?::(\\d\\d))?(\\.\\d+)?)?");

  private final MySqlBinlogValues values = Binlog.values("mysql");

  @Override
  public void accept(byte[] input) throws Exception {
    Choices choices = new Choices(input);
    BinlogColumnType type =
        choices.among(
            BinlogColumnType.DECIMAL,
            BinlogColumnType.DATE,
            BinlogColumnType.TIME,
            BinlogColumnType.DATETIME,
            BinlogColumnType.TIMESTAMP);
    int size = type == BinlogColumnType.DECIMAL ? 1 + choices.below(65) : choices.below(7);
    int scale = choices.below(Math.min(size, 38) + 1);
    MySqlBinlogValues.Decoder decoder =
        values.of(new BinlogColumn("c", type, size, scale, false, 0, List.of()), "").decoder();

    byte[] sound = pack(type, size, scale, value(type, size, scale, choices));
    BinlogBuffer in = new BinlogBuffer(sound, 0, sound.length);
    assertThat(pack(type, size, scale, text(type, decoder.read(in)))).isEqualTo(sound);
    assertThat(in.remaining()).isZero();

    byte[] any = Arrays.copyOf(choices.rest(), sound.length);
    Object cell;
    try {
      cell = decoder.read(new BinlogBuffer(any, 0, any.length));
    } catch (IllegalArgumentException reportedAsDamage) {
      return;
    }
    // Zero has two spellings as a decimal, and a literal leaves out a last byte's spare digit.
    if (!(cell instanceof BigDecimal number && number.signum() == 0)
        && !(cell instanceof Literal && size % 2 == 1)) {
      assertThat(pack(type, size, scale, text(type, cell))).as("%s %s", type, cell).isEqualTo(any);
    }
  }

  private static String value(BinlogColumnType type, int size, int scale, Choices choices) {
    String fraction = digits(choices, type == BinlogColumnType.DECIMAL ? scale : size);
    String date =
        "%04d-%02d-%02d".formatted(choices.below(10_000), choices.below(13), choices.below(32));
    String rest = ":%02d:%02d.%s0".formatted(choices.below(60), choices.below(60), fraction);
    String sign = choices.among("", "-");
    return switch (type) {
      case DECIMAL -> sign + "0" + digits(choices, size - scale) + "." + fraction;
      case DATE -> date;
      case TIME -> sign + choices.below(839) + rest;
      case DATETIME -> date + " %02d".formatted(choices.below(24)) + rest;
      default ->
          LocalDate.ofEpochDay(1 + choices.below(49_000))
              + " %02d".formatted(choices.below(24))
              + rest;
    };
  }

  private static String digits(Choices choices, int count) {
    return Stream.generate(() -> "" + choices.below(10)).limit(count).collect(joining());
  }

  private static String text(BinlogColumnType type, Object cell) {
    if (cell instanceof Literal literal) {
      return literal.text();
    }
    return switch (type) {
      case DECIMAL -> ((BigDecimal) cell).toPlainString();
      case DATE -> LocalDate.ofEpochDay((Integer) cell).toString();
      case TIME -> {
        Duration time = Duration.of((Long) cell, ChronoUnit.MICROS).abs();
        yield "%s%d:%d:%d.%09d"
            .formatted(
                (Long) cell < 0 ? "-" : "",
                time.toHours(),
                time.toMinutesPart(),
                time.toSecondsPart(),
                time.toNanosPart());
      }
      case DATETIME ->
          LocalDateTime.ofInstant(
                  Instant.EPOCH.plus((Long) cell, ChronoUnit.MICROS), ZoneOffset.UTC)
              .toString();
      default -> ((String) cell).replace("Z", "");
    };
  }

  private static byte[] pack(BinlogColumnType type, int size, int scale, String text) {
    int fractionBytes = (size + 1) / 2;
    if (type == BinlogColumnType.DECIMAL) {
      return decimal(new BigDecimal(text), size, scale);
    } else if (type == BinlogColumnType.TIME) {
      String[] parts = text.replace("-", "").split("[:.]", -1);
      long clock =
          Long.parseLong(parts[0]) << 12 | Long.parseLong(parts[1]) << 6 | Long.parseLong(parts[2]);
      long magnitude = (clock << (8 * fractionBytes)) | fraction("." + parts[3], fractionBytes);
      return big(
          (0x800000L << (8 * fractionBytes)) + (text.startsWith("-") ? -magnitude : magnitude),
          3 + fractionBytes);
    }
    Matcher moment = MOMENT.matcher(text);
    assertThat(moment.matches()).as(text).isTrue();
    int[] at =
        IntStream.rangeClosed(1, 6)
            .map(i -> Integer.parseInt(Objects.requireNonNullElse(moment.group(i), "0")))
            .toArray();
    byte[] fraction =
        big(
            fraction(Objects.requireNonNullElse(moment.group(7), ".0"), fractionBytes),
            fractionBytes);
    return switch (type) {
      case DATE -> big(Integer.reverseBytes(at[0] << 9 | at[1] << 5 | at[2]) >>> 8, 3);
      case DATETIME ->
          Binlog.join(
              big(
                  1L << 39
                      | (at[0] * 13L + at[1]) << 22
                      | at[2] << 17
                      | at[3] << 12
                      | at[4] << 6
                      | at[5],
                  5),
              fraction);
      default ->
          Binlog.join(
              big(
                  at[0] == 0
                      ? 0
                      : LocalDateTime.of(at[0], at[1], at[2], at[3], at[4], at[5])
                          .toEpochSecond(ZoneOffset.UTC),
                  4),
              fraction);
    };
  }

  private static long fraction(String text, int bytes) {
    return new BigDecimal(text).movePointRight(2 * bytes).longValueExact();
  }

  /** Nine digits to a group, counted outwards from the point. */
  private static byte[] decimal(BigDecimal value, int precision, int scale) {
    String digits = value.setScale(scale).unscaledValue().abs().toString();
    assertThat(digits.length()).isLessThanOrEqualTo(precision);
    digits = "0".repeat(precision - digits.length()) + digits;
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    String[] whole = digits.substring(0, precision - scale).split("(?=(?:\\d{9})+$)", -1);
    String[] fraction = digits.substring(precision - scale).split("(?<=\\G\\d{9})", -1);
    Stream.concat(Stream.of(whole), Stream.of(fraction))
        .filter(group -> !group.isEmpty())
        .forEach(
            group ->
                out.writeBytes(
                    big(
                        Long.parseLong(group) ^ (value.signum() < 0 ? -1 : 0),
                        BYTES_OF_DIGITS[group.length()])));
    byte[] packed = out.toByteArray();
    packed[0] ^= (byte) 0x80;
    return packed;
  }

  private static byte[] big(long value, int bytes) {
    return Arrays.copyOfRange(ByteBuffer.allocate(8).putLong(value).array(), 8 - bytes, 8);
  }
}
