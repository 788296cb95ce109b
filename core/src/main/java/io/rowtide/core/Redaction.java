package io.rowtide.core;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Takes a secret out of a message that may quote it. A short secret can also turn up by chance, and
 * a blank in its place would then give it away, as "hostname and [hidden]ort" gives away "p".
 */
public final class Redaction {
  public static final String HIDDEN = "[hidden]";

  /** What a sentence can have by chance: not too long, and with no capital inside. */
  private static final Pattern WORD = Pattern.compile("\\p{L}\\p{Ll}{0,13}");

  private static final int SHORTEST_UNLIKELY = 8;

  /** What comes before a secret that a message gives as such. */
  private static final String LABEL = "(?<=(?i:password|pwd|secret|token|bearer)[=: ] ?[\"'{]?)";

  /** A dot or a hyphen joins the parts of a host's name or an address. */
  private static final String START = "(?<![\\p{L}\\p{N}_])(?<![\\p{L}\\p{N}][.-])";

  private static final String END = "(?![\\p{L}\\p{N}_]|[.-][\\p{L}\\p{N}])";

  private Redaction() {}

  public static String hide(String secret, String message) {
    String quoted = Pattern.quote(secret);
    if (secret.isEmpty()) {
      return message;
    } else if (WORD.matcher(secret).matches()) {
      String outsideSentence = START + "(?<!\\p{L} )" + quoted + END + "(?! \\p{L})";
      return replace(outsideSentence, hideWhereLabelled(secret, message));
    }
    return replace(secret.length() < SHORTEST_UNLIKELY ? START + quoted + END : quoted, message);
  }

  /** For a secret that is also something public, such as the user's name. */
  public static String hideWhereLabelled(String secret, String message) {
    return secret.isEmpty() ? message : replace(LABEL + Pattern.quote(secret) + END, message);
  }

  private static String replace(String regex, String message) {
    return message.replaceAll(regex, Matcher.quoteReplacement(HIDDEN));
  }
}
