package io.rowtide.console.change;

import static java.util.Map.entry;
import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The connectors' settings, in the words of the console's forms. */
public final class SettingLabels {
  private static final Map<String, String> LABELS =
      Map.ofEntries(
          entry("backfill.chunk", "Size of a backfill's chunk"),
          entry("backfill.range", "Range of the backfill"),
          entry("column.types", "Types of the mirror's columns"),
          entry("columns", "Types of the columns"),
          entry("columns.exclude", "Columns to leave out"),
          entry("columns.future", "Columns yet to come"),
          entry("columns.keep", "Columns that are no secret"),
          entry("columns.optional", "Optional columns"),
          entry("connection.oauth.scope", "Scopes"),
          entry("connection.oauth.url", "Token URL"),
          entry("connection.password", "Password"),
          entry("connection.token", "Token"),
          entry("connection.url", "URL"),
          entry("connection.user", "User"),
          entry("csv.delimiter", "Delimiter"),
          entry("csv.quote", "Quote"),
          entry("csv.skip.lines", "Lines before the header"),
          entry("cursor.column", "Cursor column"),
          entry("datetime.format", "Format of dates"),
          entry("decimal.separator", "Decimal separator"),
          entry("drift.policy", "When the source's columns change"),
          entry("file.compression", "Compression of the files"),
          entry("file.format", "Format of the files"),
          entry("gaps.allowed", "Allow gaps"),
          entry("invalid.dates.as.null", "Write invalid dates as NULL"),
          entry("key.columns", "Key columns"),
          entry("keyless", "Tables with no key"),
          entry("mode", "Strategy"),
          entry("nul.replacement", "Replacement for NUL"),
          entry("partition.by", "Partition by"),
          entry("partition.column", "Partition column"),
          entry("poll.interval.ms", "Schedule"),
          entry("record.format", "Record format"),
          entry("s3.access.key.id", "Access key's id"),
          entry("s3.secret.access.key", "Access key's secret"),
          entry("s3.session.token", "Session token"),
          entry("schedule", "Schedule"),
          entry("shard.column", "Shard column"),
          entry("shard.value", "Shard's value"),
          entry("snapshot.partitions", "What a changed partition reads again"),
          entry("sort.by", "Sort by"),
          entry("source.path", "Path"),
          entry("target.path", "Path of the files"),
          entry("target.table", "Name of the mirror table"),
          entry("upsert.strategy", "How rows are replaced"),
          entry("write.mode", "Write mode"),
          entry("zero.dates.as.null", "Write zero dates as NULL"));

  private static final Map<String, String> VALUES =
      Map.ofEntries(
          entry("true", "Yes"),
          entry("false", "No"),
          entry("evolve", "Follow"),
          entry("mirror", "Mirror"),
          entry("soft_delete", "Soft delete"),
          entry("history", "History"),
          entry("append", "Append"),
          entry("full_refresh", "Full refresh"));

  private static final String OF_TABLE = "(?:table\\.(\\S+?\\.\\S+?)\\.)?";

  /** A key with no dot is also a plain word, unless it follows a table or is being set. */
  private static final Pattern KEY =
      Pattern.compile(
          LABELS.keySet().stream()
              .sorted(Comparator.comparing(String::length).reversed())
              .map(
                  key ->
                      key.contains(".")
                          ? Pattern.quote(key)
                          : "(?:(?<=\\.)%1$s|(?<=[Ss]et )%1$s(?= to ))".formatted(key))
              .collect(joining("|", "(?<![\\w.])" + OF_TABLE + "(", ")(?!\\.?\\w)(?:=(\\w+))?")));

  private static final Pattern ASSIGNMENT =
      Pattern.compile("(\\b[Ss]et [^\\s=]+)=(.*?) on the (?:source|sink)");
  private static final Pattern SNAPSHOT =
      Pattern.compile("([Cc])hange " + OF_TABLE + "snapshot\\.version(?: on the source)?");
  private static final Pattern EXCLUSION =
      Pattern.compile("([Aa])dd (\\S+|the table) to tables\\.exclude(?: on the source)?");
  private static final Pattern MASKS = Pattern.compile("transforms\\.[\\w-]+\\.(rules|secret)");

  private SettingLabels() {}

  /** A key that no form has is spelled out. */
  public static String of(String key) {
    return LABELS.getOrDefault(
        key, Character.toUpperCase(key.charAt(0)) + key.substring(1).replace('.', ' '));
  }

  public static String value(String value) {
    return VALUES.getOrDefault(value, value);
  }

  /** A connector's message, with labels for its keys. SQL, which is indented, stays as it is. */
  public static String reword(String message) {
    return message
        .lines()
        .map(line -> line.startsWith("  ") ? line : rewordLine(line))
        .collect(joining("\n"));
  }

  private static String rewordLine(String line) {
    String text = SNAPSHOT.matcher(line).replaceAll(found -> like(found, "Take a new snapshot"));
    text = ASSIGNMENT.matcher(text).replaceAll("$1 to $2");
    text = EXCLUSION.matcher(text).replaceAll(found -> like(found, "Delete the mirror of $2"));
    text =
        MASKS
            .matcher(text)
            .replaceAll(
                found -> found.group(1).equals("rules") ? "“Masks”" : "“Secret of the masks”");
    return KEY.matcher(text).replaceAll(SettingLabels::labelled);
  }

  /** An order that begins in the letter case of the one that was found. */
  private static String like(MatchResult found, String order) {
    return Character.isUpperCase(found.group(1).charAt(0))
        ? order
        : Character.toLowerCase(order.charAt(0)) + order.substring(1);
  }

  private static String labelled(MatchResult found) {
    return Matcher.quoteReplacement(
        "“%s”%s%s"
            .formatted(
                of(found.group(2)),
                found.group(1) == null ? "" : " of " + found.group(1),
                found.group(3) == null ? "" : " = " + value(found.group(3))));
  }
}
