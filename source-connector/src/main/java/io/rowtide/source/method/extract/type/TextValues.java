package io.rowtide.source.method.extract.type;

import io.rowtide.core.change.Literal;
import io.rowtide.core.type.CellParsers;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses the numbers, bytes and arrays of a text file. */
final class TextValues {
  private static final Pattern NOT_FINITE = Pattern.compile("NaN|-?Infinity");
  private static final Pattern ELEMENT =
      Pattern.compile("(?s)\\G\\s*+(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|([^,\"{}\\\\]++))\\s*+(?:,|$)");

  private TextValues() {}

  static long whole(String text) {
    try {
      return Long.parseLong(text);
    } catch (NumberFormatException spelt) {
      return CellParsers.number(text).longValueExact();
    }
  }

  static Object decimal(String text, Function<String, BigDecimal> parser) {
    if (isNotFinite(text)) {
      return new Literal(text);
    }
    BigDecimal number = parser.apply(text);
    return number.scale() < 0 ? number.setScale(0) : number;
  }

  static Object floating(String text) {
    return CellParsers.cellOf(inRange(text, Double.parseDouble(text)));
  }

  static Object real(String text) {
    float value = Float.parseFloat(text);
    return CellParsers.cellOf(inRange(text, value)) instanceof Literal literal ? literal : value;
  }

  /** Java also takes hexadecimal, and makes an infinity or a zero of what is out of range. */
  private static double inRange(String text, double value) {
    if (!isNotFinite(text)
        && ((CellParsers.number(text).signum() == 0) != (value == 0) || !Double.isFinite(value))) {
      throw new ArithmeticException();
    }
    return value;
  }

  private static boolean isNotFinite(String text) {
    return (text.endsWith("N") || text.endsWith("y")) && NOT_FINITE.matcher(text).matches();
  }

  static byte[] bytes(String text) {
    if (!text.startsWith("\\x")) {
      throw new IllegalArgumentException();
    }
    return HexFormat.of().parseHex(text, 2, text.length());
  }

  /** Takes {@code {1,NULL}} or {@code [1,null]}. */
  static List<@Nullable Object> array(String text, Function<String, Object> parser) {
    List<@Nullable Object> elements = new ArrayList<>();
    Consumer<@Nullable String> add = each -> elements.add(each == null ? null : parser.apply(each));
    if (text.startsWith("[")) {
      JsonTexts.forEachElement(text, add);
      return elements;
    } else if (!text.startsWith("{") || !text.endsWith("}")) {
      throw new IllegalArgumentException();
    }
    Matcher element = ELEMENT.matcher(text).region(1, text.length() - 1);
    int end = 1;
    for (; element.find(); end = element.end()) {
      String bare = element.group(2);
      add.accept(
          bare == null
              ? element.group(1).replaceAll("(?s)\\\\(.)", "$1")
              : bare.strip().equalsIgnoreCase("NULL") ? null : bare.strip());
    }
    if (end != text.length() - 1) {
      throw new IllegalArgumentException();
    }
    return elements;
  }
}
