package io.rowtide.lake.export;

import static io.rowtide.lake.export.ExportSettings.TARGET_PATH;
import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.lake.format.FileCompression;
import io.rowtide.lake.format.FileFormat;
import io.rowtide.lake.format.FileLayout;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.store.NamingRules;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * The names of one table's files, and of the folder that has its ledger. Two tables whose files
 * would have the same names also have the same ledger, which so refuses the second.
 *
 * @param stem the template's, with the table's names filled in
 */
record ExportPath(PathTemplate template, String stem) {
  /** No glob of the data reaches into it: nothing there has a data file's extension. */
  static final String HIDDEN = "_rowtide/";

  /** Begins the name of a shard's folder, in that of its table's ledger. */
  static final String SHARD = "_shard=";

  private static final String DATA_EXTENSION =
      Arrays.stream(FileFormat.values())
              .flatMap(format -> format.extensions().stream())
              .collect(joining("|", "\\.(?i:", ")"))
          + "(?:\\.\\w+)?";

  /** A mirror has the name of its source table. A fault's own entry has no files. */
  static ExportPath of(Settings settings, TableId mirror) {
    PathTemplate template =
        isFault(mirror)
            ? PathTemplate.parse(HIDDEN + "{stream_table}/")
            : settings.get(TARGET_PATH, mirror);
    return new ExportPath(template, template.stemOf(mirror));
  }

  static boolean isFault(TableId mirror) {
    return mirror.name().startsWith(NamingRules.FAULT_PREFIX);
  }

  /** The folder of a stream's ledger, with its last slash. */
  String ledger(String stream) {
    String own = HIDDEN + toString().replace('{', '(').replace('}', ')') + (isFolder() ? "" : "/");
    return stream.equals(StreamPartition.SOLE)
        ? own
        : own + SHARD + PathTemplate.escape(stream) + "/";
  }

  /** What all of its files' keys begin with. */
  String prefix() {
    return stem.contains("{") ? stem.substring(0, stem.indexOf('{')) : stem;
  }

  /**
   * One of the files of a commit. Names sort in the order of their commits.
   *
   * @param filled the stem, with its tokens filled in
   */
  String numbered(String filled, long version, int number, String id, FileLayout layout) {
    String name = String.format(Locale.ROOT, "%012d-%04d-%s", version, number, id);
    return filled + (isFolder() ? "" : ".") + name + ending(layout);
  }

  /** Finds an export's {@link #numbered} files. Its group is the version. */
  Pattern numbered(String id) {
    return Pattern.compile(
        any(stem) + (isFolder() ? "" : "\\.") + "(\\d{12})-\\d{4,}-" + id + DATA_EXTENSION);
  }

  /** The one file of a full refresh. Shards tell theirs apart by their exports' ids. */
  String single(String filled, String shardId, FileLayout layout) {
    return filled
        + (isFolder() ? "data" : "")
        + (shardId.isEmpty() ? "" : "." + shardId)
        + ending(layout);
  }

  /** Finds the files that a reader would take for those of a stem, whoever wrote them. */
  Pattern lookalikes(String filled) {
    return Pattern.compile(
        isFolder()
            ? any(filled) + "(?:.*/)?[^/]*" + DATA_EXTENSION
            : any(filled) + "(?:\\.[^/]*)?" + Pattern.quote(template.extension()) + "(?:\\.\\w+)?");
  }

  /** The layout that a table's settings ask for. */
  FileLayout layout(Settings settings, TableId table, List<FileLayout.Field> fields) {
    FileFormat format = template.format().orElse(settings.get(ExportSettings.FORMAT, table));
    FileCompression compression =
        template.compression() == FileCompression.AUTO
            ? settings.get(ExportSettings.COMPRESSION, table)
            : template.compression();
    if (compression == FileCompression.AUTO) {
      compression = format == FileFormat.PARQUET ? FileCompression.SNAPPY : FileCompression.NONE;
    }
    return new FileLayout(
        format,
        compression,
        settings.get(ExportSettings.CSV_HEADER, table),
        settings.get(ExportSettings.CSV_DELIMITER, table),
        fields);
  }

  private boolean isFolder() {
    return template.extension().isEmpty();
  }

  private String ending(FileLayout layout) {
    return (isFolder() ? "." + layout.format().extensions().get(0) : template.extension())
        + (layout.format() == FileFormat.PARQUET ? "" : layout.compression().suffix());
  }

  private static String any(String stem) {
    return Arrays.stream(PathTemplate.TOKEN.split(stem, -1))
        .map(Pattern::quote)
        .collect(joining("(?:[^/]*=)?(?:[-+\\d_]+|__HIVE_DEFAULT_PARTITION__)"));
  }

  @Override
  public String toString() {
    return stem + template.extension() + template.compression().suffix();
  }
}
