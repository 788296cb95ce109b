package io.rowtide.source.method.query.plan;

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
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.catalog.TableSelection;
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
final class PollingPlanner {
  private static final Set<Kind> UNCOMPARABLE = Set.of(Kind.INTERVAL, Kind.JSON);

  private final Settings settings;
  private final QueryTable table;
  private final Shape shape;
  private final TableId id;
  private final Mode mode;
  private final Problems problems = new Problems();

  private PollingPlanner(Settings settings, QueryTable table) {
    this.settings = settings;
    this.table = table;
    shape = table.rows().shape();
    id = shape.table();
    mode = settings.get(MODE, id);
  }

  static Optional<PollingPlan> plan(
      Settings settings, QueryTable table, long nowMicros, Problems problems) {
    PollingPlanner planner = new PollingPlanner(settings, table);
    PollingPlan plan = planner.plan(nowMicros);
    problems.addAll(planner.problems);
    return planner.problems.isEmpty() ? Optional.of(plan) : Optional.empty();
  }

  private PollingPlan plan(long nowMicros) {
    boolean ranged = mode == Mode.FULL_REFRESH && settings.get(REFRESH_RANGE, id).isPresent();
    PollingPlan plan =
        new PollingPlan(
            settings, table, mode, mode == Mode.INCREMENTAL || ranged ? cursor() : null, flag());
    if (mode == Mode.COMPARE && shape.key().isEmpty()) {
      refuse(
          MODE,
          "it has no key by which to compare rows. Name its columns in %s, or set %s=full_refresh.",
          own(SourceSettings.KEY_COLUMNS),
          own(MODE));
    } else if (plan.appends() && settings.get(KEYLESS, id) != Keyless.APPEND) {
      refuse(
          KEYLESS,
          "it has no key, so its mirror would keep every row that is later changed or deleted. Name columns that identify a row in %s, or set %s=full_refresh. If rows are only ever added, set %s=append.",
          own(SourceSettings.KEY_COLUMNS),
          own(MODE),
          own(KEYLESS));
    } else if (plan.appends() && names().stream().anyMatch(Column.ROW_ID::equalsIgnoreCase)) {
      refuse(
          MODE,
          "it has no key, and has a column named %s, which it would be given. Name its key in %s.",
          Column.ROW_ID,
          own(SourceSettings.KEY_COLUMNS));
    }
    if (mode != Mode.FULL_REFRESH
        && shape.key().stream()
            .map(column -> shape.columns().get(column).type().kind())
            .anyMatch(UNCOMPARABLE::contains)) {
      refuse(
          MODE,
          "its key holds an interval or JSON, of which two texts can be one key. Name other columns in %s, or set %s=full_refresh.",
          own(SourceSettings.KEY_COLUMNS),
          own(MODE));
    }
    if (mode == Mode.FULL_REFRESH && settings.get(DELETES, id) == Deletes.IGNORE) {
      refuse(
          DELETES,
          "a full refresh replaces every row, so it cannot ignore deletes. Set %s=compare.",
          own(DELETES));
    }
    if (mode == Mode.FULL_REFRESH
        && settings.get(SourceSettings.PARTITIONING, id) != SourceSettings.Partitioning.SINGLE) {
      refuse(
          SourceSettings.PARTITIONING,
          "a full refresh must be in one partition to be swapped in. Set %s=single.",
          own(SourceSettings.PARTITIONING));
    }
    if (plan.cursor() != null) {
      checkRanges(plan, nowMicros);
    }
    return plan;
  }

  private @Nullable CursorBounds cursor() {
    String otherwise =
        mode == Mode.INCREMENTAL
            ? "If it has none, set %s=%s."
                .formatted(own(MODE), shape.key().isEmpty() ? "full_refresh" : "compare")
            : "";
    int column = column(CURSOR, otherwise);
    if (column < 0) {
      return null;
    }
    Optional<CursorType> cursorType =
        table.versions().containsKey(names().get(column))
            ? Optional.of(CursorType.NUMBER)
            : CursorType.of(shape.columns().get(column).type());
    if (cursorType.isEmpty()) {
      refuse(
          CURSOR,
          "its cursor %s has the type %s, and must be a timestamp, a date, an integer or a rowversion. Name another column in %s. %s",
          names().get(column),
          declared(column),
          own(CURSOR),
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
      refuse(
          DELETES,
          "it has no key by which to delete a row. Name its columns in %s.",
          own(SourceSettings.KEY_COLUMNS));
    }
    int column = column(DELETES_COLUMN, "If it has none, set %s=compare.".formatted(own(DELETES)));
    ColumnType type = column < 0 ? null : shape.columns().get(column).type();
    if (type != null && type.kind() != Kind.BOOLEAN && CursorType.of(type).isEmpty()) {
      refuse(
          DELETES_COLUMN,
          "its flag %s has the type %s, and must be a boolean, an integer or a time. For any other, write a condition in %s.",
          names().get(column),
          declared(column),
          own(WHERE));
    }
    return column;
  }

  private int column(Setting<String> setting, String otherwise) {
    String typed = settings.get(setting, id);
    Optional<String> name = ColumnChoice.find(typed, names());
    if (name.isEmpty()) {
      refuse(
          setting,
          "%s. Name one of %s in %s. %s",
          typed.isEmpty()
              ? setting.key() + " is not set"
              : "it has no column '%s'".formatted(typed),
          names(),
          own(setting),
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
      refuse(checked, "%s is not valid. %s", checked.key(), String.valueOf(unfit.getMessage()));
    }
  }

  private List<String> names() {
    return shape.columns().stream().map(Column::name).toList();
  }

  private String declared(int column) {
    ColumnType type = shape.columns().get(column).type();
    return type.sourceType() == null ? type.kind().name() : type.sourceType().declaration();
  }

  private String own(Setting<?> setting) {
    return Settings.overrideKey(setting, id);
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency of its own.
  private void refuse(Setting<?> setting, String reason, Object... values) {
    TableSelection.refuse(
        problems, settings.keyOf(setting, id), id, reason.formatted(values).strip());
  }
}
