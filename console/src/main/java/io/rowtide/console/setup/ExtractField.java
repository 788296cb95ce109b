package io.rowtide.console.setup;

import io.rowtide.cluster.config.SourceConnectorType;
import io.rowtide.console.change.SettingLabels;
import java.util.List;
import java.util.stream.Stream;

/** The fields that describe a table of files or of an API. A form can set no other setting. */
enum ExtractField {
  PATH("source.path", "", "Where its records are."),
  KEY("key.columns", "", "The columns that identify a record, such as id."),
  PAGING("pagination", "Paging", "How the listing goes on.", "cursor", "offset", "link", "none"),
  PAGE_PARAMETER(
      "pagination.parameter",
      "Page parameter",
      "Takes the cursor or the offset, such as starting_after."),
  NEXT_FIELD(
      "pagination.next",
      "Field for the next page",
      "Such as meta.next. By default, the last record's key, or the Link header."),
  MORE_FIELD("pagination.more", "Field that says more follow", "Such as has_more."),
  RECORDS(
      "records", "Field with the records", "Such as data. Leave it empty if the JSON is a list."),
  FORMAT(
      "file.format", "", "By default, the extension says.", "csv", "json", "jsonlines", "parquet"),
  COMPRESSION(
      "file.compression",
      "",
      "By default, the extension says.",
      "none",
      "gzip",
      "zstd",
      "snappy",
      "zip"),
  HEADER("csv.header", "Has a header", "Whether a CSV file names its columns.", "true", "false"),
  DELIMITER("csv.delimiter", "", "A character, or tab. By default, each file shows it."),
  QUOTE("csv.quote", "", "A character, or none. By default, a double quote."),
  SKIPPED_LINES("csv.skip.lines", "", "By default, a title is passed over."),
  NULL_TEXTS("csv.null.if", "Texts for NULL", "Such as NULL or N/A."),
  ENCODING("encoding", "Encoding", "Such as windows-1252. By default, UTF-8."),
  OPTIONAL_COLUMNS("columns.optional", "", "Those that some files lack."),
  COLUMN_TYPES("columns", "", "Such as zip:text, price:decimal(12,2). The others are inferred."),
  DATE_FORMAT("datetime.format", "", "Such as DD/MM/YYYY, if dates are not in ISO order."),
  DECIMAL_SEPARATOR("decimal.separator", "", "For numbers such as 1.234,5.", "point", "comma");

  /** As a page draws it. It takes any text if it has no options. */
  record Shown(ExtractField name, String label, String hint, List<String> options) {}

  final String setting;
  final String label;
  private final String hint;
  private final String options;

  /** The label is empty for a setting that the console's other forms have too. */
  ExtractField(String setting, String label, String hint, String... options) {
    this.setting = setting;
    this.label = label.isEmpty() ? SettingLabels.of(setting) : label;
    this.hint = hint;
    this.options = String.join(" ", options);
  }

  /** Those that a connector has. */
  static List<Shown> of(SourceConnectorType type) {
    return Stream.of(values())
        .filter(field -> type == SourceConnectorType.HTTP ? !field.isOfFiles() : !field.isOfApis())
        .map(ExtractField::shown)
        .toList();
  }

  private boolean isOfApis() {
    return setting.startsWith(PAGING.setting);
  }

  private boolean isOfFiles() {
    return setting.matches("(file|csv)\\..*") || this == ENCODING || this == OPTIONAL_COLUMNS;
  }

  private Shown shown() {
    return new Shown(
        this, label, hint, options.isEmpty() ? List.of() : List.of(options.split(" ", -1)));
  }
}
