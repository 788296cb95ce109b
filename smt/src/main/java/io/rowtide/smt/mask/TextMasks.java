package io.rowtide.smt.mask;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Masks by their labels, so that rows which are already in a mirror can be given them too. */
public final class TextMasks {
  private static final String STARS = "****";

  private TextMasks() {}

  /** Empty for a mask that gives no text, and for a hash whose secret is none of these. */
  public static Optional<UnaryOperator<String>> of(String label, List<String> secrets) {
    String argument = label.substring(label.indexOf(':') + 1);
    if (label.startsWith("fixed:")) {
      return Optional.of(text -> argument);
    } else if (label.matches("last:\\d{1,3}")) {
      return Optional.of(last(argument));
    }
    return secrets.stream()
        .map(KeyedHash::new)
        .filter(hash -> hash.label().equals(label))
        .findAny()
        .map(hash -> hash::of);
  }

  /** Tells neither a value's length, nor the whole of a short one. */
  static UnaryOperator<String> last(String argument) {
    int count = Integer.parseInt(argument);
    return padded -> {
      String text = padded.stripTrailing();
      return text.codePointCount(0, text.length()) <= count
          ? STARS
          : STARS + text.substring(text.offsetByCodePoints(text.length(), -count));
    };
  }
}
