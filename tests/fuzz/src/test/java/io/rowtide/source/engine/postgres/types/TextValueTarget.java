package io.rowtide.source.engine.postgres.types;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.Literal;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.fuzz.Choices;
import io.rowtide.fuzz.Refusal;
import io.rowtide.fuzz.Target;
import io.rowtide.source.engine.postgres.PostgresTuple;
import io.rowtide.source.read.TableFaultException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * PostgreSQL's text of a value or an array, against the JDK's parsers. What the server can print
 * must be read rightly; anything else must be refused, or passed on as text that means nothing.
 */
public final class TextValueTarget implements Target {
  /** Stands for a value that must come as a literal. */
  private static final Object LITERAL = new Object();

  private static final String DAY = "(\\d{4,7})-(\\d\\d)-(\\d\\d)";
  private static final String CLOCK = "(\\d\\d:\\d\\d:\\d\\d(?:\\.\\d{1,6})?)";
  private static final String ITEM = "\"((?:[^\"\\\\]++|\\\\.)*+)\"|([^\",{}\\\\]++)";
  private static final Pattern ITEMS = Pattern.compile(ITEM, Pattern.DOTALL);
  private static final Pattern FLAT_ARRAY =
      Pattern.compile("\\{(?:(?:" + ITEM + ")(?:,(?:" + ITEM + "))*+)?}", Pattern.DOTALL);

  /** {@code reference} reads text that matches {@code form}, and throws if it has no meaning. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Type(
      String name,
      int modifier,
      String form,
      Function<Matcher, Object> reference,
      String... samples) {}

  private static final List<Type> TYPES =
      List.of(
          new Type("bool", -1, "[tf]", text -> text.group().equals("t"), "t", "f"),
          new Type("int2", -1, "-?\\d+", text -> Short.valueOf(text.group()), "-32768"),
          new Type("int4", -1, "-?\\d+", text -> Integer.valueOf(text.group()), "2147483647"),
          new Type(
              "int8", -1, "-?\\d+", text -> Long.valueOf(text.group()), "-9223372036854775808"),
          new Type(
              "numeric",
              -1,
              "NaN|-?Infinity|-?\\d+(\\.\\d+)?",
              text -> number(text.group()),
              "NaN",
              "-0.050",
              "123456789012345678901.5"),
          new Type(
              "numeric",
              (12 << 16 | 2) + 4,
              "NaN|-?Infinity|-?\\d+(\\.\\d+)?",
              text ->
                  number(text.group()) instanceof BigDecimal exact ? exact.setScale(2) : LITERAL,
              "12.50"),
          new Type(
              "float8",
              -1,
              "(?s).*",
              text ->
                  text.group().matches("NaN|-?Infinity|-0")
                      ? LITERAL
                      : Double.valueOf(text.group()),
              "1e-300",
              "-0"),
          new Type(
              "bytea", -1, "\\\\x(.*)", text -> HexFormat.of().parseHex(text.group(1)), "\\x00ff"),
          new Type("text", -1, "(?s).*", Matcher::group, "", "NULL", "a \"b\" \\"),
          new Type(
              "date",
              -1,
              "-?infinity|" + DAY + "( BC)?",
              text ->
                  text.group(1) == null
                      ? LITERAL
                      : (Object) Math.toIntExact(day(text, 4).toEpochDay()),
              "2024-02-29",
              "4713-01-01 BC",
              "5874897-12-31",
              "infinity"),
          new Type(
              "time",
              -1,
              CLOCK,
              text ->
                  text.group().matches("24:00:00(\\.0+)?")
                      ? LITERAL
                      : (Object) (LocalTime.parse(text.group()).toNanoOfDay() / 1000),
              "23:59:59.999999",
              "24:00:00"),
          new Type(
              "timetz",
              -1,
              CLOCK + "[-+]\\d\\d((?::\\d\\d){0,2})",
              text ->
                  text.group().startsWith("24")
                      ? LITERAL
                      : OffsetTime.parse(text.group() + (text.group(2).isEmpty() ? ":00" : "")),
              "01:02:03.5+00",
              "01:02:03-05:30:15"),
          new Type(
              "timestamp",
              -1,
              "-?infinity|" + DAY + " " + CLOCK + "( BC)?",
              text -> text.group(1) == null ? LITERAL : micros(moment(text)),
              "2024-03-31 02:30:00.12",
              "0001-01-01 00:00:00 BC",
              "294276-12-31 23:59:59.999999"),
          new Type(
              "timestamptz",
              -1,
              "-?infinity|" + DAY + " " + CLOCK + "\\+00( BC)?",
              text -> text.group(1) == null ? LITERAL : moment(text).atOffset(ZoneOffset.UTC),
              "2024-03-31 02:30:00.12+00",
              "0044-03-15 12:00:00+00 BC",
              "-infinity"));

  private static final Shape SHAPE =
      new Shape(
          new TableId("s", "t"), List.of(new Column("c", ColumnType.of(Kind.STRING))), List.of());

  @Override
  public List<byte[]> seeds() {
    List<byte[]> seeds = new ArrayList<>();
    for (int type = 0; type < TYPES.size(); type++) {
      for (String sample : TYPES.get(type).samples()) {
        String quoted = '"' + sample.replaceAll("[\"\\\\]", "\\\\$0") + '"';
        seeds.add(Choices.seed(sample, type, 0));
        seeds.add(Choices.seed("{" + quoted + ",NULL}", type, 1));
      }
    }
    Stream.of("{}", "{1,2}", "{{1},{2}}", "[0:1]={1,2}")
        .forEach(array -> seeds.add(Choices.seed(array, 2, 1)));
    return seeds;
  }

  @Override
  public void accept(byte[] input) throws Exception {
    Choices choices = new Choices(input);
    Type type = TYPES.get(choices.below(TYPES.size()));
    boolean array = choices.flag();
    String text = choices.restAsText();
    PostgresCodec.Decoder scalar = PostgresCodecs.builtIn(type.name(), type.modifier()).decoder();

    Optional<Object> cell = decode(array ? new PostgresArrayDecoder(scalar) : scalar, text);

    Optional<Object> expected = array ? referenceOfArray(type, text) : reference(type, text);
    if (cell.orElse(null) instanceof Literal literal) {
      assertThat(literal.text()).isEqualTo(text);
      assertThat(expected.orElse(LITERAL)).isSameAs(LITERAL);
    } else if (expected.isPresent() && cell.isEmpty()) {
      // The server pads no number with zeros, and gives none more digits than its type has.
      assertThat(text).containsPattern("\\d{20}");
    } else if (cell.isPresent()) {
      Optional<Object> meaning = meaning(type, cell.get());
      assertThat(meaning.map(Row::new))
          .as("%s of %s", text, type.name())
          .isEqualTo(expected.map(Row::new));
    }
  }

  /** In a tuple, with a neighbour into which a decoder might stray. */
  static Optional<Object> decode(PostgresCodec.Decoder decoder, String text) throws Exception {
    byte[] bytes = text.getBytes(UTF_8);
    ByteBuffer tuple = ByteBuffer.allocate(bytes.length + 30).putShort((short) 1);
    tuple
        .put((byte) 't')
        .putInt(bytes.length)
        .put(bytes)
        .put("1-01-01 00:00:00\"}".getBytes(UTF_8));
    return Refusal.or(
        () -> PostgresTuple.ofLog(tuple.flip()).decode(List.of(decoder), SHAPE).cell(0),
        TableFaultException.class);
  }

  private static Optional<Object> reference(Type type, String text) {
    Matcher form = Pattern.compile(type.form()).matcher(text);
    try {
      return form.matches() ? Optional.of(type.reference().apply(form)) : Optional.empty();
    } catch (IllegalArgumentException | DateTimeException | ArithmeticException meaningless) {
      return Optional.empty();
    }
  }

  private static Optional<Object> referenceOfArray(Type type, String text) {
    if (!FLAT_ARRAY.matcher(text).matches()) {
      return Optional.empty();
    }
    List<Object> values = new ArrayList<>();
    for (MatchResult item : ITEMS.matcher(text).results().toList()) {
      if ("NULL".equals(item.group(2))) {
        values.add(null);
        continue;
      }
      Optional<Object> value =
          reference(
              type,
              item.group(2) != null
                  ? item.group(2)
                  : item.group(1).replaceAll("(?s)\\\\(.)", "$1"));
      if (value.isEmpty() || value.get() == LITERAL) {
        return value;
      }
      values.add(value.get());
    }
    return Optional.of(values);
  }

  /** Zoned times travel as text, which a sink reads as this does. */
  private static Optional<Object> meaning(Type type, Object cell) {
    try {
      return Optional.of(read(type, cell));
    } catch (DateTimeException meaningless) {
      return Optional.empty();
    }
  }

  private static Object read(Type type, Object cell) {
    if (cell instanceof List<?> items) {
      return items.stream().map(item -> item == null ? null : read(type, item)).toList();
    }
    return switch (type.name()) {
      case "timetz" -> OffsetTime.parse((String) cell);
      case "timestamptz" -> OffsetDateTime.parse((String) cell);
      default -> cell;
    };
  }

  private static Object number(String text) {
    return text.matches(".*\\d") ? new BigDecimal(text) : LITERAL;
  }

  private static LocalDate day(Matcher text, int eraGroup) {
    int year = Integer.parseInt(text.group(1));
    return LocalDate.of(
        text.group(eraGroup) == null ? year : 1 - year,
        Integer.parseInt(text.group(2)),
        Integer.parseInt(text.group(3)));
  }

  private static LocalDateTime moment(Matcher text) {
    return day(text, 5).atTime(LocalTime.parse(text.group(4)));
  }

  private static Object micros(LocalDateTime moment) {
    BigInteger micros =
        BigInteger.valueOf(moment.toEpochSecond(ZoneOffset.UTC))
            .multiply(BigInteger.valueOf(1_000_000))
            .add(BigInteger.valueOf(moment.get(ChronoField.MICRO_OF_SECOND)));
    return micros.bitLength() < Long.SIZE ? (Object) micros.longValue() : LITERAL;
  }
}
