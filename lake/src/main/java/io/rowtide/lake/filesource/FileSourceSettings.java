package io.rowtide.lake.filesource;

import io.rowtide.core.settings.AllowedFolders;
import io.rowtide.core.settings.Setting;
import io.rowtide.lake.export.ExportSettings;
import io.rowtide.lake.objectstore.S3Settings;
import io.rowtide.lake.objectstore.StoreUrl;
import io.rowtide.source.method.extract.spool.RecordSettings;
import io.rowtide.source.method.query.QuerySettings;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The settings that only the file source has. */
public final class FileSourceSettings {
  enum Format {
    AUTO,
    CSV,
    JSON,
    JSONLINES,
    PARQUET
  }

  enum Compression {
    AUTO,
    NONE,
    GZIP,
    ZSTD,
    SNAPPY,
    ZIP
  }

  /** A character that no text has, and so quotes nothing. */
  static final char NO_QUOTE = '\uFFFF';

  static final Setting<StoreUrl> URL =
      Setting.parsed("connection.url", StoreUrl::parse)
          .doc(
              "Where the files are: s3://bucket/prefix, file:///folder or /folder. A folder must be one that the worker's %s allows."
                  .formatted(AllowedFolders.VARIABLE));
  static final Setting<Optional<FilePattern>> PATH =
      Setting.parsed("source.path", FilePattern::parse)
          .orElse("")
          .perTable()
          .doc(
              "A table's files beneath connection.url: one file, a folder, or a pattern such as orders/*.csv. Two stars also match folders. Every table needs one.");
  static final Setting<Format> FORMAT =
      Setting.choice("file.format", Format.class)
          .orElse("auto")
          .perTable()
          .doc(
              "One of auto, csv, json, jsonlines and parquet. With auto, each file's extension says which.");
  static final Setting<Compression> COMPRESSION =
      Setting.choice("file.compression", Compression.class)
          .orElse("auto")
          .perTable()
          .doc(
              "How text files are compressed: auto, none, gzip, zstd, snappy or zip. With auto, each file's extension says how.");
  static final Setting<Duration> SETTLE =
      Setting.millis("file.settle.ms", 0)
          .orElse(10_000)
          .perTable()
          .doc(
              "How long a file must be unchanged before it is taken to be whole. Raise it if a writer can pause for longer.");
  static final Setting<Boolean> HEADER =
      Setting.flag("csv.header")
          .orElse(true)
          .perTable()
          .doc(
              "Whether a CSV file names its columns. If not, columns names them in their order, or else they are column_1, column_2 and so on.");
  static final Setting<Optional<Character>> DELIMITER =
      Setting.<Optional<Character>>parsed(
              "csv.delimiter",
              text ->
                  text.isEmpty()
                      ? Optional.empty()
                      : Optional.of(ExportSettings.CSV_DELIMITER.parser().apply(text)))
          .orElse("")
          .perTable()
          .doc(
              "The character between fields, or tab. If it is empty, each file shows whether it is a comma, a semicolon, a tab or a bar.");
  static final Setting<Character> QUOTE =
      Setting.parsed("csv.quote", FileSourceSettings::quote)
          .orElse("\"")
          .perTable()
          .doc(
              "The character around a field that holds a delimiter or a line break, or none. Within such a field it is doubled.");
  static final Setting<Long> SKIP_LINES =
      Setting.number("csv.skip.lines", -1, 1_000_000)
          .orElse(-1)
          .perTable()
          .doc(
              "How many lines come before the header. With -1, a title is passed over if it is plainly one.");
  static final Setting<List<String>> NULL_IF =
      Setting.names("csv.null.if")
          .orElse("")
          .perTable()
          .doc(
              "Texts that stand for NULL where they have no quotes, such as NULL or \\N. An empty field always does.");
  static final Setting<Boolean> EMPTY_AS_NULL =
      Setting.flag("csv.empty.as.null")
          .orElse(false)
          .perTable()
          .doc("Whether two quotes with nothing between are NULL, and not empty text.");

  static final List<Setting<?>> ALL =
      Stream.<List<Setting<?>>>of(
              List.of(
                  URL,
                  PATH,
                  FORMAT,
                  COMPRESSION,
                  SETTLE,
                  HEADER,
                  DELIMITER,
                  QUOTE,
                  SKIP_LINES,
                  NULL_IF,
                  EMPTY_AS_NULL,
                  RecordSettings.ENCODING,
                  RecordSettings.COLUMNS_OPTIONAL,
                  QuerySettings.POLL_INTERVAL
                      .orElse(5000)
                      .doc("How often to look for files that are new, changed or gone.")),
              S3Settings.ALL)
          .flatMap(List::stream)
          .toList();

  private FileSourceSettings() {}

  private static Character quote(String text) {
    if (text.equalsIgnoreCase("none")) {
      return NO_QUOTE;
    } else if (!text.matches("[\"'`~^]")) {
      throw new IllegalArgumentException("Write one of \" ' ` ~ and ^, or none.");
    }
    return text.charAt(0);
  }
}
