package io.rowtide.core.settings;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigDef.Type;
import org.jspecify.annotations.Nullable;

/**
 * One setting, declared once: it feeds {@code ConfigDef}, validation and the reference.
 *
 * @param parser throws {@link IllegalArgumentException} with a sentence that says what is expected
 * @param fallback the default, as a user would type it; null if the setting is required
 */
public record Setting<T>(
    String key,
    Type type,
    Function<String, T> parser,
    @Nullable String fallback,
    boolean isPerTable,
    String doc) {

  public static <T> Setting<T> parsed(String key, Function<String, T> parser) {
    return of(key, Type.STRING, parser);
  }

  public static Setting<String> text(String key) {
    return parsed(key, text -> text);
  }

  /** Unlike any other value, a secret is not trimmed. */
  public static Setting<String> secret(String key) {
    return of(key, Type.PASSWORD, text -> text);
  }

  public static Setting<List<String>> names(String key) {
    return of(
        key,
        Type.LIST,
        text ->
            Arrays.stream(text.split(",")).map(String::strip).filter(n -> !n.isEmpty()).toList());
  }

  public static Setting<Boolean> flag(String key) {
    return of(
        key,
        Type.BOOLEAN,
        text ->
            switch (text.toLowerCase(Locale.ROOT)) {
              case "true" -> true;
              case "false" -> false;
              default -> throw new IllegalArgumentException("Write true or false.");
            });
  }

  public static Setting<Long> number(String key, long least, long most) {
    return of(key, Type.LONG, text -> within(text, least, most));
  }

  public static Setting<Duration> millis(String key, long least) {
    long year = Duration.ofDays(365).toMillis();
    return of(key, Type.LONG, text -> Duration.ofMillis(within(text, least, year)));
  }

  /** One of an enum's constants, in any letter case, with hyphens or underscores. */
  public static <E extends Enum<E>> Setting<E> choice(String key, Class<E> choices) {
    return parsed(
        key,
        text -> {
          for (E choice : choices.getEnumConstants()) {
            if (choice.name().equalsIgnoreCase(text.replace('-', '_'))) {
              return choice;
            }
          }
          throw new IllegalArgumentException(
              Arrays.stream(choices.getEnumConstants())
                  .map(choice -> choice.name().toLowerCase(Locale.ROOT))
                  .collect(joining(", ", "Write one of: ", ".")));
        });
  }

  public Setting<T> orElse(Object value) {
    return new Setting<>(key, type, parser, value.toString(), isPerTable, doc);
  }

  /** Allows {@code table.<schema>.<table>.<key>}. */
  public Setting<T> perTable() {
    return new Setting<>(key, type, parser, fallback, true, doc);
  }

  public Setting<T> doc(String text) {
    return new Setting<>(key, type, parser, fallback, isPerTable, text);
  }

  /** A key that ends in {@code .*} stands for all that begin as it does. */
  boolean covers(String typed) {
    return key.equals(typed)
        || (key.endsWith(".*") && typed.startsWith(key.substring(0, key.length() - 1)));
  }

  void defineIn(ConfigDef definition) {
    definition.define(
        key,
        type,
        fallback == null ? ConfigDef.NO_DEFAULT_VALUE : fallback,
        fallback == null ? Importance.HIGH : Importance.MEDIUM,
        isPerTable ? doc + " Can be set per table." : doc);
  }

  private static <T> Setting<T> of(String key, Type type, Function<String, T> parser) {
    return new Setting<>(key, type, parser, null, false, "");
  }

  private static long within(String text, long least, long most) {
    if (text.matches("-?\\d{1,18}")) {
      long value = Long.parseLong(text);
      if (value >= least && value <= most) {
        return value;
      }
    }
    throw new IllegalArgumentException(
        "Write a whole number from %s to %s, with no unit.".formatted(least, most));
  }
}
