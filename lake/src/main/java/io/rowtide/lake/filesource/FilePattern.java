package io.rowtide.lake.filesource;

import static java.util.stream.Collectors.joining;

import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * Which files are a table's. What follows its first wildcard matches in any letter case.
 *
 * @param prefix what comes before the first wildcard
 * @param depth the most slashes that a file's key can have
 */
record FilePattern(String typed, String prefix, Pattern rest, int depth) {
  private static final int MOST_WILDCARDS = 6;
  private static final Pattern TOKEN = Pattern.compile("\\*\\*+/|\\*\\*+|\\*|\\?|[^*?]+");

  /** What writers leave beside their data, and the names under which they write it. */
  private static final Pattern NO_DATA =
      Pattern.compile(
          "(?is)(\\.|~\\$).*|_.*/|_(success|(common_)?metadata|committed_.*|started_.*)|thumbs\\.db|desktop\\.ini|.*\\.(part|partial|filepart|crdownload|tmp|_copying_)");

  static Optional<FilePattern> parse(String typed) {
    String path = typed.replace('\\', '/').replaceFirst("^(\\./)+", "").replaceAll("/+", "/");
    if (typed.isEmpty()) {
      return Optional.empty();
    } else if (path.matches("(?s)/.*|\\w+:/.*|(.*/)?\\.\\.(/.*)?|.*\\p{Cntrl}.*")) {
      throw new IllegalArgumentException(
          "Write a path beneath connection.url, such as orders/*.csv, with no .. in it.");
    } else if (path.replaceAll("\\*+", "*").chars().filter(each -> each == '*').count()
        > MOST_WILDCARDS) {
      throw new IllegalArgumentException(
          "Write a pattern with at most %s stars.".formatted(MOST_WILDCARDS));
    }
    path = path.isEmpty() || path.endsWith("/") ? path + "**" : path;
    String prefix = path.split("[*?]", 2)[0];
    String wild = path.substring(prefix.length());
    String rest =
        wild.isEmpty()
            ? "(/.*)?"
            : TOKEN.matcher(wild).results().map(token -> regex(token.group())).collect(joining());
    return Optional.of(
        new FilePattern(
            typed,
            prefix,
            Pattern.compile("(?isu)" + rest),
            wild.isEmpty() || wild.contains("**")
                ? Integer.MAX_VALUE
                : StringUtils.countMatches(path, '/')));
  }

  private static String regex(String token) {
    if (token.startsWith("**")) {
      return token.endsWith("/") ? "(.*/)?" : ".*";
    }
    return token.equals("*") ? "[^/]*" : token.equals("?") ? "[^/]" : Pattern.quote(token);
  }

  /** Takes a key that begins with the prefix. */
  boolean matches(String key) {
    return !key.endsWith("/")
        && isData(key)
        && rest.matcher(key).region(prefix.length(), key.length()).matches();
  }

  /** Takes the key of a folder that begins with the prefix, and ends with a slash. */
  boolean mayBeIn(String folder) {
    return isData(folder) && StringUtils.countMatches(folder, '/') <= depth;
  }

  /** A name that the pattern spells out is never passed over. */
  private boolean isData(String key) {
    int start = 0;
    for (String name : key.split("(?<=/)", -1)) {
      boolean spelt = start + name.replace("/", "").length() <= prefix.length();
      if (!spelt && NO_DATA.matcher(name).matches()) {
        return false;
      }
      start += name.length();
    }
    return true;
  }

  /** Whether an entry of a zip file is data. */
  static boolean isDataEntry(String name) {
    return parse("**").orElseThrow().matches(name);
  }
}
