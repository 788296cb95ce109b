package io.rowtide.lake.export;

import static io.rowtide.lake.export.ExportSettings.TARGET_PATH;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.lake.format.FileFormat;
import io.rowtide.lake.format.FileLayout;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.settings.SinkSettings;
import java.util.List;
import java.util.Locale;

/** Words what holds an export. */
final class ExportFaults {
  private static final Remedy ELSEWHERE =
      Remedy.of(RemedyStep.sinkSetting(TARGET_PATH, "<another path>"));

  private ExportFaults() {}

  static TableBlockedException foreignFile(Export export, String key) {
    return fault(
        export,
        "%s is there, and its ledger does not know that file. The sink deletes only files that it wrote."
            .formatted(export.locate(key)),
        Remedy.of(RemedyStep.manual("move that file away, and any others like it")),
        ELSEWHERE);
  }

  static TableBlockedException rival(Export export, TableId table, Manifest other) {
    return new TableBlockedException(
        FaultKind.UNUSABLE_MIRROR,
        table,
        "Cannot export %s to %s: its files would lie among those of %s."
            .formatted(table, export, other.mirror),
        Remedy.when(
            "To tell them apart",
            RemedyStep.sinkSetting(
                TARGET_PATH, "<a folder of its own, as by {stream_schema}/{stream_table}/>")),
        Remedy.when(
            "If the one replaces the other",
            RemedyStep.manual(
                "move the other's files away, and delete " + export.locate(other.folder))),
        Remedy.when(
            "To have both in one set of files",
            RemedyStep.manual(
                "set %s and %s for both, under a new path"
                    .formatted(SinkSettings.SHARD_COLUMN.key(), SinkSettings.SHARD_VALUE.key())),
            RemedyStep.RESNAPSHOT));
  }

  static TableBlockedException hidden(Export export) {
    return fault(export, ExportPath.HIDDEN + " is the sink's own folder.", ELSEWHERE);
  }

  static TableBlockedException otherLayout(Export export, FileLayout earlier, FileLayout next) {
    boolean onlyColumns = earlier.with(List.of()).equals(next.with(List.of()));
    return fault(
        export,
        onlyColumns
            ? "its columns have changed, and with no header a reader could not tell the new files from the old."
            : "its files are %s, and a reader could not take new ones that are %s."
                .formatted(describe(earlier), describe(next)),
        onlyColumns
            ? ELSEWHERE
            : Remedy.of(RemedyStep.manual("give the table its earlier settings again")),
        anew(export));
  }

  static TableBlockedException unknownRange(Export export, String cause) {
    return fault(
        export,
        "a refresh of a range must find the rows that it replaces, and " + cause + ".",
        anew(export));
  }

  /** No statement alters files, and target.table does not name them. */
  static Fault reword(Fault fault, String place) {
    List<Remedy> remedies =
        fault.remedies().stream()
            .map(
                remedy ->
                    remedy.steps().stream().anyMatch(ExportFaults::isForTables)
                        ? anew(place)
                        : remedy)
            .distinct()
            .toList();
    return new Fault(fault.kind(), fault.table(), fault.cause(), remedies);
  }

  private static boolean isForTables(RemedyStep step) {
    return step.action() == RemedyStep.Action.TARGET_SQL
        || (step.action() == RemedyStep.Action.SINK_SETTING
            && step.setting().equals(SinkSettings.TARGET_TABLE.key()));
  }

  private static Remedy anew(Object place) {
    return Remedy.when(
        "To begin the export anew",
        RemedyStep.manual("move the table's files away from " + place),
        RemedyStep.RESNAPSHOT);
  }

  private static String describe(FileLayout layout) {
    String words =
        "%s with the compression %s"
            .formatted(layout.format(), layout.compression())
            .toLowerCase(Locale.ROOT);
    return layout.format() == FileFormat.CSV
        ? "%s, the delimiter '%s' and %s header"
            .formatted(words, layout.delimiter(), layout.header() ? "a" : "no")
        : words;
  }

  private static TableBlockedException fault(Export export, String cause, Remedy... remedies) {
    TableId table = export.manifest().mirror;
    return new TableBlockedException(
        FaultKind.UNUSABLE_MIRROR,
        table,
        "Cannot export %s to %s: %s".formatted(table, export, cause),
        remedies);
  }
}
