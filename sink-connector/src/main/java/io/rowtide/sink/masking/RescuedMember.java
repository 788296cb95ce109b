package io.rowtide.sink.masking;

import io.rowtide.sink.store.RescuedCells;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Changes one member of {@code _rescued}, which is a flat JSON object as the target prints it. */
final class RescuedMember {
  private static final String STRING = "\"(?:[^\"\\\\]++|\\\\.)*+\"";
  private static final Pattern MEMBER =
      Pattern.compile("(" + STRING + ")\\s*+:\\s*+(" + STRING + "|[^,}\\s]++)");
  private static final Pattern ESCAPE = Pattern.compile("\\\\(?:u(\\p{XDigit}{4})|(.))");

  private RescuedMember() {}

  /** The object with the member's new value, or without it for null. Null if no member is left. */
  static @Nullable String map(
      String object, Predicate<String> named, Function<String, @Nullable String> change) {
    StringJoiner members = new StringJoiner(",", "{", "}");
    boolean changed = false;
    for (Matcher member = MEMBER.matcher(object); member.find(); ) {
      String value = text(member.group(2));
      String next = named.test(text(member.group(1))) ? change.apply(value) : value;
      changed |= !value.equals(next);
      if (next != null) {
        members.add(
            value.equals(next)
                ? member.group()
                : member.group(1) + ":" + RescuedCells.quoted(next));
      }
    }
    if (!changed) {
      return object;
    }
    return members.length() > 2 ? members.toString() : null;
  }

  private static String text(String json) {
    if (!json.startsWith("\"")) {
      return json;
    }
    return ESCAPE
        .matcher(json.substring(1, json.length() - 1))
        .replaceAll(escape -> Matcher.quoteReplacement(unescape(escape)));
  }

  private static String unescape(MatchResult escape) {
    if (escape.group(1) != null) {
      return String.valueOf((char) Integer.parseInt(escape.group(1), 16));
    }
    int control = "btnfr".indexOf(escape.group(2));
    return control < 0 ? escape.group(2) : String.valueOf("\b\t\n\f\r".charAt(control));
  }
}
