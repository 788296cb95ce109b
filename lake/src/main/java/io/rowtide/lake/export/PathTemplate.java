package io.rowtide.lake.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.TableId;
import io.rowtide.lake.format.FileCompression;
import io.rowtide.lake.format.FileFormat;
import io.rowtide.sink.store.NamingRules;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A value of {@code target.path}.
 *
 * @param stem a folder with its last slash, or a file's path without its extensions
 * @param extension that of a file name's format, with its dot; empty for a folder
 * @param compression that which a file name ends in, or else {@code AUTO}
 */
public record PathTemplate(String stem, String extension, FileCompression compression) {
  private static final List<String> OF_TABLE =
      List.of("stream_schema", "stream_table", "stream_name");
  private static final List<String> OF_TIME = List.of("run_timestamp", "YYYY", "MM", "DD", "HH");
  private static final List<String> OF_ROW =
      Stream.of("year", "month", "year_month", "week", "day", "hour", "minute")
          .map(unit -> "part_" + unit)
          .toList();
  private static final List<String> ALL =
      Stream.of(OF_TABLE, OF_TIME, OF_ROW).flatMap(List::stream).toList();
  static final String TOKENS = ALL.stream().collect(joining("}, {", "{", "}"));
  static final Pattern TOKEN = Pattern.compile("\\{([^{}]*)}");

  /** By a token's name, without "part_". A week is ISO 8601's, as it is in France. */
  private static final Map<String, String> FORMS =
      Map.ofEntries(
          Map.entry("run_timestamp", "uuuu_MM_dd_HHmmss"),
          Map.entry("YYYY", "uuuu"),
          Map.entry("MM", "MM"),
          Map.entry("DD", "dd"),
          Map.entry("HH", "HH"),
          Map.entry("year", "uuuu"),
          Map.entry("month", "MM"),
          Map.entry("year_month", "uuuu-MM"),
          Map.entry("week", "ww"),
          Map.entry("day", "dd"),
          Map.entry("hour", "HH"),
          Map.entry("minute", "mm"));

  /** The folder that Hive, Spark and DuckDB read as NULL. */
  private static final String NO_PARTITION = "__HIVE_DEFAULT_PARTITION__";

  /** A file system allows 255 bytes, and a file's number needs some of them. */
  private static final NamingRules FITTING = new NamingRules(190, Set.of(), Set.of());

  static PathTemplate parse(String text) {
    String path = TOKEN.matcher(text).replaceAll(found -> "{" + known(found.group(1)) + "}");
    String bare = TOKEN.matcher(path).replaceAll("x");
    if (!bare.matches("([^/\\\\{}\\p{Cntrl}]+/?)++") || bare.matches("(.*/)?\\.\\.?(/.*)?")) {
      throw new IllegalArgumentException(
          "Write a path beneath target.url, such as {stream_table}/ or daily/{stream_table}.csv, with no slash at its start and no part that is . or ..");
    } else if (!bare.substring(bare.lastIndexOf('/') + 1).contains(".")) {
      return new PathTemplate(path.endsWith("/") ? path : path + "/", "", FileCompression.AUTO);
    }
    for (FileCompression compression : FileCompression.values()) {
      for (FileFormat format : FileFormat.values()) {
        for (String extension : format.extensions()) {
          String ending = "." + extension + compression.suffix();
          int start = path.length() - ending.length();
          if (path.toLowerCase(Locale.ROOT).endsWith(ending)
              && start > path.lastIndexOf('/') + 1
              && (format != FileFormat.PARQUET || compression.suffix().isEmpty())) {
            return new PathTemplate(
                path.substring(0, start),
                path.substring(start, start + 1 + extension.length()),
                compression);
          }
        }
      }
    }
    throw new IllegalArgumentException(
        "End a folder with a slash, and a file's name with .parquet, .csv or .jsonl. The last two may be followed by .gz, .snappy or .zst.");
  }

  private static String known(String typed) {
    String name = typed.strip();
    return ALL.stream()
        .filter(name::equalsIgnoreCase)
        .findAny()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "{%s} is not a token here. Write what it stands for, or one of %s."
                        .formatted(name, TOKENS)));
  }

  /** Empty for a folder. */
  Optional<FileFormat> format() {
    return Arrays.stream(FileFormat.values())
        .filter(it -> it.extensions().stream().anyMatch(e -> extension.equalsIgnoreCase("." + e)))
        .findAny();
  }

  boolean isPartitioned() {
    return stem.contains("{part_");
  }

  /** The stem of one table's files. */
  String stemOf(TableId table) {
    return fill(
        stem,
        OF_TABLE,
        token ->
            escape(
                switch (token) {
                  case "stream_schema" -> table.schema();
                  case "stream_table" -> table.name();
                  default -> table.schema() + "_" + table.name();
                }));
  }

  /** Fills in the tokens of the time at which files are written. */
  static String at(String stem, LocalDateTime now) {
    return fill(stem, OF_TIME, token -> print(token, now));
  }

  /** Fills in the tokens of a row's time. One that is a folder by itself gets Hive's form. */
  static String partition(String stem, String column, @Nullable LocalDateTime time) {
    String named =
        stem.replaceAll(
            "(?<=^|/)\\{part_(\\w+)}(?=/)", Matcher.quoteReplacement(escape(column)) + "_$1=$0");
    return fill(
        named,
        OF_ROW,
        token -> time == null ? NO_PARTITION : print(token.substring("part_".length()), time));
  }

  /**
   * A name as one part of a path. It can hold no slash, dot or token, and so leads nowhere else.
   */
  static String escape(String name) {
    StringBuilder escaped = new StringBuilder(name.isEmpty() ? "%" : "");
    for (byte unit : name.getBytes(UTF_8)) {
      boolean plain = unit > 0 && (Character.isLetterOrDigit(unit) || unit == '_' || unit == '-');
      escaped.append(plain ? String.valueOf((char) unit) : "%%%02X".formatted(unit));
    }
    return FITTING.fit(escaped.toString());
  }

  private static String print(String unit, LocalDateTime time) {
    return DateTimeFormatter.ofPattern(FORMS.getOrDefault(unit, ""), Locale.FRANCE).format(time);
  }

  private static String fill(String text, List<String> tokens, UnaryOperator<String> values) {
    return TOKEN
        .matcher(text)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    tokens.contains(found.group(1))
                        ? values.apply(found.group(1))
                        : found.group()));
  }
}
