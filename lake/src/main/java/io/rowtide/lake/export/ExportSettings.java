package io.rowtide.lake.export;

import io.rowtide.core.settings.Setting;
import io.rowtide.lake.LakeSettings;
import io.rowtide.lake.format.FileCompression;
import io.rowtide.lake.format.FileFormat;
import io.rowtide.lake.objectstore.S3Settings;
import io.rowtide.lake.objectstore.StoreUrl;
import io.rowtide.sink.settings.SinkSettings;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The file sink's settings. */
public final class ExportSettings {
  public static final Setting<StoreUrl> TARGET_URL =
      Setting.parsed("target.url", StoreUrl::parse)
          .doc("Where the files go: s3://bucket/prefix, file:///folder or /folder.");
  public static final Setting<PathTemplate> TARGET_PATH =
      Setting.parsed("target.path", PathTemplate::parse)
          .orElse("{stream_schema}/{stream_table}/")
          .perTable()
          .doc(
              "A table's folder beneath target.url, or a file name such as {stream_table}.csv.gz, whose extension gives the format. The tokens are "
                  + PathTemplate.TOKENS
                  + ".");
  public static final Setting<FileFormat> FORMAT =
      Setting.choice("file.format", FileFormat.class)
          .orElse("parquet")
          .perTable()
          .doc("The files' format, unless target.path ends in one: parquet, csv or jsonlines.");
  public static final Setting<FileCompression> COMPRESSION =
      Setting.choice("file.compression", FileCompression.class)
          .orElse("auto")
          .perTable()
          .doc(
              "One of auto, none, gzip, snappy and zstd. With auto, Parquet has snappy, and text has none unless target.path ends in .gz, .snappy or .zst.");
  public static final Setting<Long> MAX_ROWS =
      Setting.number("file.max.rows", 0, Long.MAX_VALUE)
          .orElse(0)
          .perTable()
          .doc("The most rows in a file, or 0 for no limit.");
  public static final Setting<Long> MAX_BYTES =
      Setting.number("file.max.bytes", 0, Long.MAX_VALUE)
          .orElse(0)
          .perTable()
          .doc(
              "About how large a file may be, where text counts before it is compressed. With 0, or any larger number, that is 4 GB.");
  public static final Setting<Boolean> CSV_HEADER =
      Setting.flag("csv.header")
          .orElse(true)
          .perTable()
          .doc("Whether the first line of a CSV file names its columns.");
  public static final Setting<Character> CSV_DELIMITER =
      Setting.parsed("csv.delimiter", ExportSettings::delimiter)
          .orElse(",")
          .perTable()
          .doc("The character between a CSV file's fields. Write tab or \\t for a tab.");
  public static final Setting<String> PARTITION_COLUMN =
      Setting.text("partition.column")
          .orElse("")
          .perTable()
          .doc("The date or timestamp column that the {part_...} tokens of target.path stand for.");

  /** The shared sink reads these three, of which files can have only one value each. */
  private static final List<Setting<?>> FIXED =
      List.of(
          fixed(
              SinkSettings.TARGET_TABLE,
              "{schema}.{table}",
              "Files are named by target.path, and tables of the same name need shard.column or a connector each."),
          fixed(
              SinkSettings.WRITE_MODE,
              "append",
              "Changes are appended as files, and a full refresh replaces a table's files."),
          fixed(SinkSettings.DRIFT_POLICY, "evolve", "Files follow their table's columns."));

  public static final List<Setting<?>> ALL =
      Stream.of(
              List.<Setting<?>>of(
                  TARGET_URL,
                  TARGET_PATH,
                  FORMAT,
                  COMPRESSION,
                  MAX_ROWS,
                  MAX_BYTES,
                  CSV_HEADER,
                  CSV_DELIMITER,
                  PARTITION_COLUMN),
              S3Settings.ALL,
              LakeSettings.ALL,
              FIXED)
          .flatMap(List::stream)
          .toList();

  private ExportSettings() {}

  private static Setting<String> fixed(Setting<?> shared, String value, String reason) {
    return Setting.parsed(
            shared.key(),
            text -> {
              if (!text.equalsIgnoreCase(value)) {
                throw new IllegalArgumentException(reason + " Remove this setting.");
              }
              return value;
            })
        .orElse(value)
        .perTable()
        .doc("It has no other value. " + reason);
  }

  /** Connect trims every value, so white space has to be named. */
  private static Character delimiter(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "tab", "\\t" -> '\t';
      case "space" -> ' ';
      default -> {
        if (!text.matches("[\\p{Punct}\\x01-\\x08&&[^\"]]")) {
          throw new IllegalArgumentException(
              "Write one punctuation mark other than a double quote, or tab.");
        }
        yield text.charAt(0);
      }
    };
  }
}
