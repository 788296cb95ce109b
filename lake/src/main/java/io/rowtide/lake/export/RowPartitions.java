package io.rowtide.lake.export;

import static io.rowtide.lake.export.ExportSettings.PARTITION_COLUMN;
import static java.time.ZoneOffset.UTC;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.Literal;
import io.rowtide.core.change.Unchanged;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.type.CellText;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.NanoTimestamps;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.Rows;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds each row's folder, where a path has {@code {part_...}} tokens. An instant counts in UTC.
 */
final class RowPartitions {
  static final Set<Kind> TIMES =
      Set.of(Kind.DATE, Kind.TIMESTAMP, Kind.NANO_TIMESTAMP, Kind.ZONED_TIMESTAMP);

  private final String stem;
  private final String column;
  private final int cell;
  private final Kind kind;
  private final ChronoUnit finest;
  private final Map<@Nullable LocalDateTime, String> stems = new HashMap<>();

  /** Blocks if the table has no such column. */
  RowPartitions(Export export, MirrorSchema schema) {
    stem = export.path().stem();
    column = export.settings().get(PARTITION_COLUMN, schema.shape().table());
    List<Column> columns = schema.shape().columns();
    List<Integer> times =
        IntStream.range(0, columns.size())
            .filter(at -> TIMES.contains(schema.cells().get(at).type().kind()))
            .boxed()
            .toList();
    cell =
        times.stream()
            .filter(at -> columns.get(at).name().equalsIgnoreCase(column))
            .reduce((one, other) -> columns.get(other).name().equals(column) ? other : one)
            .orElseThrow(
                () ->
                    new TableBlockedException(
                        FaultKind.UNUSABLE_MIRROR,
                        schema.shape().table(),
                        "Cannot partition the files of %s by %s, which is not among its dates and timestamps: %s."
                            .formatted(
                                schema.shape().table(),
                                column,
                                times.stream().map(at -> columns.get(at).name()).toList()),
                        Remedy.of(RemedyStep.sinkSetting(PARTITION_COLUMN, "<one of those>")),
                        Remedy.when(
                            "To do without",
                            RemedyStep.sinkSetting(
                                ExportSettings.TARGET_PATH, "<a path with no {part_...}>"))));
    kind = schema.cells().get(cell).type().kind();
    finest =
        stem.contains("{part_minute}")
            ? ChronoUnit.MINUTES
            : stem.contains("{part_hour}") ? ChronoUnit.HOURS : ChronoUnit.DAYS;
  }

  String stemOf(Rows rows, int row) {
    Object value = rows.cell(row, cell);
    boolean isTime = value != Unchanged.CELL && !(value instanceof Literal);
    return stems.computeIfAbsent(
        value != null && isTime ? timeOf(value).truncatedTo(finest) : null,
        time -> PathTemplate.partition(stem, column, time));
  }

  private LocalDateTime timeOf(Object value) {
    return switch (kind) {
      case DATE -> LocalDate.ofEpochDay((Integer) value).atStartOfDay();
      case TIMESTAMP -> LocalDateTime.ofInstant(CellText.instant((Long) value), UTC);
      case NANO_TIMESTAMP -> NanoTimestamps.timeOf(value);
      default -> LocalDateTime.ofInstant(OffsetDateTime.parse((String) value).toInstant(), UTC);
    };
  }
}
