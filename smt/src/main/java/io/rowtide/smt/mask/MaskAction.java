package io.rowtide.smt.mask;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a rule does to its columns.
 *
 * @param argument the text of {@code fixed}, or the number of {@code last}
 */
public record MaskAction(Type type, String argument) {

  public enum Type {
    NULL,
    FIXED,
    HASH,
    LAST,
    KEEP
  }

  private static final Pattern FORM =
      Pattern.compile(
          "(?i)(hash|null|keep)|fixed\\h*\\(([^)]*)\\)|last\\h*\\(\\h*([1-9]\\d{0,2})\\h*\\)");

  public static MaskAction parse(String text) {
    Matcher form = FORM.matcher(text);
    if (!form.matches()) {
      throw new IllegalArgumentException(
          "'%s' is not a mask. Write hash, null, fixed(<text>), last(<1 to 999>) or keep."
              .formatted(text));
    } else if (form.group(1) != null) {
      return new MaskAction(Type.valueOf(form.group(1).toUpperCase(Locale.ROOT)), "");
    }
    return form.group(2) != null
        ? new MaskAction(Type.FIXED, form.group(2))
        : new MaskAction(Type.LAST, form.group(3));
  }
}
