package io.rowtide.source.method.extract.type;

import io.rowtide.core.type.CellParsers;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A column's type, with the parser of its values. A parser throws rather than round or cut.
 *
 * @param name as {@link #parse} takes it
 */
public record TextType(String name, ColumnType type, Function<String, Object> parser) {
  public static final String NAMES =
      "text, boolean, smallint, integer, bigint, real, double, decimal, decimal(p,s), date, time, timestamp, timestamptz, uuid, json and bytes, and arrays such as integer[]";

  public static final TextType TEXT = of("text", Kind.STRING, text -> text);
  public static final TextType BOOLEAN = of("boolean", Kind.BOOLEAN, CellParsers::truth);
  public static final TextType SMALLINT =
      of("smallint", Kind.INT16, text -> CellParsers.number(text).shortValueExact());
  public static final TextType INTEGER =
      of("integer", Kind.INT32, text -> Math.toIntExact(TextValues.whole(text)));
  public static final TextType BIGINT = of("bigint", Kind.INT64, TextValues::whole);
  public static final TextType REAL = of("real", Kind.FLOAT32, TextValues::real);
  public static final TextType DOUBLE = of("double", Kind.FLOAT64, TextValues::floating);
  public static final TextType DECIMAL =
      of("decimal", Kind.VARIABLE_DECIMAL, text -> TextValues.decimal(text, CellParsers::number));
  public static final TextType DATE = of("date", Kind.DATE, IsoTimes::date);
  public static final TextType TIME = of("time", Kind.TIME, IsoTimes::time);
  public static final TextType TIMESTAMP = of("timestamp", Kind.TIMESTAMP, IsoTimes::timestamp);
  public static final TextType TIMESTAMPTZ =
      of("timestamptz", Kind.ZONED_TIMESTAMP, IsoTimes::instant);
  public static final TextType UUID = of("uuid", Kind.UUID, CellParsers::uuid);
  public static final TextType JSON = of("json", Kind.JSON, JsonTexts::checked);
  public static final TextType BYTES = of("bytes", Kind.BYTES, TextValues::bytes);

  private static final List<TextType> WHOLE_NUMBERS = List.of(SMALLINT, INTEGER, BIGINT);
  private static final Pattern SCALED =
      Pattern.compile("(?:decimal|numeric)\\(([1-9]\\d{0,2})(?:,(\\d{1,3}))?\\)");

  private static TextType of(String name, Kind kind, Function<String, Object> parser) {
    return new TextType(name, ColumnType.of(kind), parser);
  }

  /** Sling's and PostgreSQL's names for the types are taken too. */
  public static TextType parse(String typed) {
    String name = typed.toLowerCase(Locale.ROOT).replaceAll("\\s", "");
    return switch (name) {
      case "text", "string", "varchar" -> TEXT;
      case "boolean", "bool" -> BOOLEAN;
      case "smallint" -> SMALLINT;
      case "integer", "int" -> INTEGER;
      case "bigint" -> BIGINT;
      case "real" -> REAL;
      case "double", "float", "doubleprecision" -> DOUBLE;
      case "decimal", "numeric" -> DECIMAL;
      case "date" -> DATE;
      case "time" -> TIME;
      case "timestamp", "datetime" -> TIMESTAMP;
      case "timestamptz", "timestampz" -> TIMESTAMPTZ;
      case "uuid" -> UUID;
      case "json", "jsonb" -> JSON;
      case "bytes", "binary", "bytea" -> BYTES;
      default ->
          name.matches("[^\\[]+\\[]") ? parse(name.replace("[]", "")).array() : scaled(typed, name);
    };
  }

  /** Empty if the name of a kind is not enough to know the type. */
  public static Optional<TextType> ofKind(String kind) {
    return Stream.of(
            TEXT,
            BOOLEAN,
            SMALLINT,
            INTEGER,
            BIGINT,
            REAL,
            DOUBLE,
            DECIMAL,
            DATE,
            TIME,
            TIMESTAMP,
            TIMESTAMPTZ,
            UUID,
            JSON,
            BYTES)
        .filter(each -> each.type.kind().name().equalsIgnoreCase(kind))
        .findAny();
  }

  private static TextType scaled(String typed, String name) {
    Matcher digits = SCALED.matcher(name);
    if (digits.matches()) {
      int precision = Integer.parseInt(digits.group(1));
      int scale = digits.group(2) == null ? 0 : Integer.parseInt(digits.group(2));
      if (scale <= precision) {
        return decimal(precision, scale);
      }
    }
    throw new IllegalArgumentException(
        "'%s' is not a type. The types are %s.".formatted(typed.strip(), NAMES));
  }

  public static TextType decimal(int precision, int scale) {
    return new TextType(
        "decimal(%s,%s)".formatted(precision, scale),
        ColumnType.decimal(precision, scale),
        text -> TextValues.decimal(text, number -> CellParsers.decimal(number, precision, scale)));
  }

  public TextType array() {
    return new TextType(
        name + "[]", ColumnType.arrayOf(type), text -> TextValues.array(text, parser));
  }

  /** Reads entries such as {@code price:decimal(12,2)}, with commas between. */
  public static Map<String, TextType> parseColumns(String text) {
    Map<String, TextType> types = new LinkedHashMap<>();
    for (String entry : text.split(",(?!\\s*\\d+\\s*\\))", -1)) {
      int colon = entry.lastIndexOf(':');
      if (colon > 0 && !entry.substring(0, colon).isBlank()) {
        types.put(entry.substring(0, colon).strip(), parse(entry.substring(colon + 1)));
      } else if (!entry.isBlank()) {
        throw new IllegalArgumentException(
            "Write each column as <name>:<type>, such as zip:text, with commas between.");
      }
    }
    return types;
  }

  /** The narrowest type that holds the values of both. */
  public TextType widen(TextType other) {
    if (name.equals(other.name)) {
      return this;
    } else if (WHOLE_NUMBERS.contains(this) && WHOLE_NUMBERS.contains(other)) {
      return WHOLE_NUMBERS.indexOf(this) > WHOLE_NUMBERS.indexOf(other) ? this : other;
    } else if (isExactNumber() && other.isExactNumber()) {
      return DECIMAL;
    } else if (isFloat() && other.isFloat()) {
      return DOUBLE;
    }
    return equals(JSON) || other.equals(JSON) ? JSON : TEXT;
  }

  public boolean isExactNumber() {
    return WHOLE_NUMBERS.contains(this) || name.matches("decimal[^\\[]*");
  }

  public boolean isFloat() {
    return equals(REAL) || equals(DOUBLE);
  }

  boolean isDate() {
    return equals(DATE) || equals(TIMESTAMP) || equals(TIMESTAMPTZ);
  }
}
