package io.rowtide.sink.masking;

import io.rowtide.sink.store.RowPredicate;
import java.util.regex.Pattern;

/** What the values of a mask look like, by its label. */
final class MaskedValues {
  private static final Pattern HASH = Pattern.compile("[0-9a-f]{64}");
  private static final String STARS = "****";

  private MaskedValues() {}

  /** Whether the mask gives text that can be made again from a clear value. */
  static boolean givesText(String label) {
    return isHash(label) || label.startsWith("last:") || label.startsWith("fixed:");
  }

  static boolean isHash(String label) {
    return label.startsWith("hash:");
  }

  static boolean couldGive(String label, String value) {
    if (isHash(label)) {
      return HASH.matcher(value).matches();
    }
    return label.startsWith("last:") ? value.startsWith(STARS) : label.equals("fixed:" + value);
  }

  /** A pattern that all such text fits, as {@link RowPredicate.Test#UNLIKE} takes it. */
  static String pattern(String label) {
    if (isHash(label)) {
      return "_".repeat(64);
    }
    return label.startsWith("last:")
        ? STARS + "%"
        : label.substring(label.indexOf(':') + 1).replaceAll("[^\\p{Alnum} ]", "_");
  }
}
