package io.rowtide.source.method.extract.spool;

import io.rowtide.core.settings.Setting;
import io.rowtide.source.method.extract.type.LocalFormats;
import io.rowtide.source.method.extract.type.TextType;
import java.nio.charset.Charset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The settings that say how records become rows. */
public final class RecordSettings {
  public static final Setting<Map<String, TextType>> COLUMNS =
      Setting.parsed("columns", TextType::parseColumns)
          .orElse("")
          .perTable()
          .doc(
              "The types of columns that are not to be inferred, such as zip:text, price:decimal(12,2). The types are %s."
                  .formatted(TextType.NAMES));

  public static final Setting<List<String>> COLUMNS_OPTIONAL =
      Setting.names("columns.optional")
          .orElse("")
          .perTable()
          .doc("Columns that a file may lack though an earlier file has them. They are then NULL.");

  public static final Setting<Optional<DateTimeFormatter>> DATETIME_FORMAT =
      Setting.parsed("datetime.format", LocalFormats::datePattern)
          .orElse("")
          .perTable()
          .doc(
              "How dates that are not in ISO order are written, such as DD/MM/YYYY. It is a pattern of Java's DateTimeFormatter, and a time such as 14:30 may follow the date.");

  public static final Setting<String> DECIMAL_SEPARATOR =
      Setting.parsed("decimal.separator", LocalFormats::separator)
          .orElse("")
          .perTable()
          .doc(
              "A point if numbers are written as 1,234.5, or a comma if they are written as 1.234,5. If it is empty, a column of numbers with commas is refused.");

  public static final Setting<Charset> ENCODING =
      Setting.parsed("encoding", RecordSettings::charset)
          .orElse("UTF-8")
          .perTable()
          .doc(
              "The character set of text files, such as windows-1252. A byte order mark overrides it.");

  public static final Setting<List<String>> RECORDS =
      Setting.parsed("records", RecordSettings::path)
          .orElse("")
          .perTable()
          .doc(
              "Where the records are in a JSON document, as field names with dots between, such as result.items. By default, the document is an array of records.");

  /** Those of every source. The others are only for files. */
  public static final List<Setting<?>> ALL =
      List.of(COLUMNS, DATETIME_FORMAT, DECIMAL_SEPARATOR, RECORDS);

  private RecordSettings() {}

  private static Charset charset(String name) {
    try {
      return Charset.forName(name.replaceFirst("(?i)^windows(?=\\d)", "windows-"));
    } catch (IllegalArgumentException unknown) {
      throw new IllegalArgumentException(
          "Write a character set's name, such as windows-1252, latin1 or UTF-16LE.");
    }
  }

  /** Reads a path of field names. It may end in [] or [*], as in JMESPath. */
  public static List<String> path(String text) {
    String bare = text.replaceFirst("^\\$\\.?", "").replaceFirst("\\[\\*?]$", "");
    List<String> names = bare.isEmpty() ? List.of() : List.of(bare.split("\\.", -1));
    if (names.stream().anyMatch(name -> name.isEmpty() || name.matches(".*[\\[\\]*|].*"))) {
      throw new IllegalArgumentException(
          "Write field names with dots between, such as result.items.");
    }
    return names;
  }
}
