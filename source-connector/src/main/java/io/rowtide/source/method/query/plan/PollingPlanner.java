package io.rowtide.source.method.query.plan;

import static io.rowtide.core.fault.RemedyStep.sourceSetting;
import static io.rowtide.source.method.query.QuerySettings.BACKFILL_CHUNK;
import static io.rowtide.source.method.query.QuerySettings.BACKFILL_RANGE;
import static io.rowtide.source.method.query.QuerySettings.CURSOR;
import static io.rowtide.source.method.query.QuerySettings.DELETES;
import static io.rowtide.source.method.query.QuerySettings.DELETES_COLUMN;
import static io.rowtide.source.method.query.QuerySettings.KEYLESS;
import static io.rowtide.source.method.query.QuerySettings.MODE;
import static io.rowtide.source.method.query.QuerySettings.REFRESH_RANGE;
import static io.rowtide.source.method.query.QuerySettings.WHERE;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.catalog.TableRefusal;
import io.rowtide.source.method.query.QuerySettings.Deletes;
import io.rowtide.source.method.query.QuerySettings.Keyless;
import io.rowtide.source.method.query.QuerySettings.Mode;
import io.rowtide.source.method.query.QueryTable;
import io.rowtide.source.read.CursorBounds;
import io.rowtide.source.read.CursorType;
import io.rowtide.source.settings.SourceSettings;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks one table's settings against each other, and against its columns. */
public final class PollingPlanner {
  private static final Set<Kind> UNCOMPARABLE = Set.of(Kind.INTERVAL, Kind.JSON);

  private static final Remedy NAME_KEY =
      Remedy.of(sourceSetting(SourceSettings.KEY_COLUMNS, "<columns that identify a row>"));
  private static final Remedy REFRESH = Remedy.of(sourceSetting(MODE, "full_refresh"));

  private final Settings settings;
  private final QueryTable table;
  private final Shape shape;
  private final TableId id;
  private final Mode mode;
  private final Problems problems = new Problems();

  private PollingPlanner(Settings settings, QueryTable table, Mode mode) {
    this.settings = settings;
    this.table = table;
    shape = table.rows().shape();
    id = shape.table();
    this.mode = mode;
  }

  public static Optional<PollingPlan> plan(
      Settings settings, QueryTable table, Mode mode, long nowMicros, Problems problems) {
    PollingPlanner planner = new PollingPlanner(settings, table, mode);
    PollingPlan plan = planner.plan(nowMicros);
    problems.addAll(planner.problems);
    return planner.problems.isEmpty() ? Optional.of(plan) : Optional.empty();
  }

  private PollingPlan plan(long nowMicros) {
    boolean ranged = mode == Mode.FULL_REFRESH && settings.get(REFRESH_RANGE, id).isPresent();
    boolean hasCursor = table.extraction() == null && (mode == Mode.INCREMENTAL || ranged);
    PollingPlan plan = new PollingPlan(settings, table, mode, hasCursor ? cursor() : null, flag());
    if (mode == Mode.COMPARE && shape.key().isEmpty()) {
      refuse(MODE, TableRefusal.of("it has no key by which to compare rows.", NAME_KEY, REFRESH));
    } else if (plan.appends() && settings.get(KEYLESS, id) != Keyless.APPEND) {
      refuse(
          KEYLESS,
          TableRefusal.of(
              "it has no key, so its mirror would keep every row that is later changed or deleted.",
              NAME_KEY,
              REFRESH,
              Remedy.when("If rows are only ever added", sourceSetting(KEYLESS, "append"))));
    } else if (plan.appends() && names().stream().anyMatch(Column.ROW_ID::equalsIgnoreCase)) {
      refuse(
          MODE,
          TableRefusal.of(
              "it has no key, and has a column named %s, which it would be given."
                  .formatted(Column.ROW_ID),
              NAME_KEY));
    }
    if (mode != Mode.FULL_REFRESH
        && shape.key().stream()
            .map(column -> shape.columns().get(column).type().kind())
            .anyMatch(UNCOMPARABLE::contains)) {
      refuse(
          MODE,
          TableRefusal.of(
              "its key holds an interval or JSON, of which two texts can be one key.",
              NAME_KEY,
              REFRESH));
    }
    if (mode == Mode.FULL_REFRESH && settings.get(DELETES, id) == Deletes.IGNORE) {
      refuse(
          DELETES,
          TableRefusal.of("a full refresh replaces every row, so it cannot ignore deletes.")
              .or(DELETES, "compare"));
    }
    if (mode == Mode.FULL_REFRESH
        && settings.get(SourceSettings.PARTITIONING, id) != SourceSettings.Partitioning.SINGLE) {
      refuse(
          SourceSettings.PARTITIONING,
          TableRefusal.of("a full refresh must be in one partition to be swapped in.")
              .or(SourceSettings.PARTITIONING, "single"));
    }
    if (plan.cursor() != null) {
      checkRanges(plan, nowMicros);
    }
    return plan;
  }

  private @Nullable CursorBounds cursor() {
    List<Remedy> otherwise =
        mode == Mode.INCREMENTAL
            ? ifNone(MODE, shape.key().isEmpty() ? "full_refresh" : "compare")
            : List.of();
    int column = column(CURSOR, otherwise);
    if (column < 0) {
      return null;
    }
    Optional<CursorType> cursorType =
        table.versions().containsKey(names().get(column))
            ? Optional.of(CursorType.NUMBER)
            : CursorType.of(shape.columns().get(column).type());
    if (cursorType.isEmpty()) {
      refuseColumn(
          CURSOR,
          "its cursor %s has the type %s, and must be a timestamp, a date, an integer or a rowversion."
              .formatted(names().get(column), declared(column)),
          otherwise);
    }
    return cursorType
        .map(found -> new CursorBounds(column, found, Long.MIN_VALUE, Long.MAX_VALUE))
        .orElse(null);
  }

  private int flag() {
    if (settings.get(DELETES, id) != Deletes.SOFT) {
      return -1;
    } else if (mode == Mode.INCREMENTAL && shape.key().isEmpty()) {
      refuse(DELETES, TableRefusal.of("it has no key by which to delete a row.", NAME_KEY));
    }
    int column = column(DELETES_COLUMN, ifNone(DELETES, "compare"));
    ColumnType type = column < 0 ? null : shape.columns().get(column).type();
    if (type != null && type.kind() != Kind.BOOLEAN && CursorType.of(type).isEmpty()) {
      refuse(
          DELETES_COLUMN,
          TableRefusal.of(
                  "its flag %s has the type %s, and must be a boolean, an integer or a time."
                      .formatted(names().get(column), declared(column)))
              .or(WHERE, "<a condition on the flag>"));
    }
    return column;
  }

  private int column(Setting<String> setting, List<Remedy> otherwise) {
    String typed = settings.get(setting, id);
    Optional<String> name = ColumnChoice.find(typed, names());
    if (name.isEmpty()) {
      refuseColumn(
          setting,
          typed.isEmpty()
              ? setting.key() + " is not set."
              : "it has no column '%s'.".formatted(typed),
          otherwise);
    }
    return name.map(names()::indexOf).orElse(-1);
  }

  private void checkRanges(PollingPlan plan, long nowMicros) {
    Setting<Optional<CursorRange>> ranged =
        mode == Mode.INCREMENTAL ? BACKFILL_RANGE : REFRESH_RANGE;
    Setting<?> checked = ranged;
    try {
      Optional<CursorBounds> range = plan.range(ranged, nowMicros);
      checked = BACKFILL_CHUNK;
      if (mode == Mode.INCREMENTAL && range.isPresent()) {
        plan.get(BACKFILL_CHUNK).ifPresent(step -> step.check(range.get()));
      }
    } catch (IllegalArgumentException unfit) {
      refuse(
          checked,
          TableRefusal.of("%s is not valid. %s".formatted(checked.key(), unfit.getMessage())));
    }
  }

  private List<String> names() {
    return shape.columns().stream().map(Column::name).toList();
  }

  private String declared(int column) {
    ColumnType type = shape.columns().get(column).type();
    return type.sourceType() == null ? type.kind().name() : type.sourceType().declaration();
  }

  private static List<Remedy> ifNone(Setting<?> setting, String value) {
    return List.of(Remedy.when("If it has none", sourceSetting(setting, value)));
  }

  /** For a setting that must name a column, and names none that will do. */
  private void refuseColumn(Setting<?> setting, String reason, List<Remedy> otherwise) {
    TableRefusal refusal = TableRefusal.of(reason).or(setting, "<one of %s>".formatted(names()));
    for (Remedy remedy : otherwise) {
      refusal = refusal.or(remedy);
    }
    refuse(setting, refusal);
  }

  private void refuse(Setting<?> setting, TableRefusal refusal) {
    refusal.addTo(problems, settings.keyOf(setting, id), id);
  }
}
