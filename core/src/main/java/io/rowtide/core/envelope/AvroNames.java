package io.rowtide.core.envelope;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names that Avro takes. A field's name depends on its column's alone, and gives it back: so two
 * columns never collide, and adding one renames no other.
 */
public final class AvroNames {
  /** A parameter of a struct that has an escaped field, for readers that cannot tell it is ours. */
  static final String ESCAPED = "rowtide.escaped";

  private static final Pattern ILLEGAL = Pattern.compile("^\\d|\\W|_(?=u[\\da-f]{4})");
  private static final Pattern ESCAPE = Pattern.compile("_u([\\da-f]{4})");

  private AvroNames() {}

  /** The name with {@code _u} and four hexadecimal digits for each character that cannot stay. */
  public static String of(String column) {
    return ILLEGAL
        .matcher(column)
        .replaceAll(
            found -> {
              StringBuilder escapes = new StringBuilder();
              for (char unit : found.group().toCharArray()) {
                escapes.append("_u").append(HexFormat.of().toHexDigits(unit));
              }
              return escapes.toString();
            });
  }

  static String columnOf(String field) {
    return ESCAPE
        .matcher(field)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    Character.toString(HexFormat.fromHexDigits(found.group(1)))));
  }

  /** The namespace of a topic's schemas. Nothing reads the table's name from it. */
  static String namespaceOf(String topic) {
    return topic.replaceAll("[^\\w.]", "_").replaceAll("(^|\\.)(?=[\\d.]|$)", "$1_");
  }
}
