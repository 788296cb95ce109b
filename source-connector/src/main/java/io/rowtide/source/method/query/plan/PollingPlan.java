package io.rowtide.source.method.query.plan;

import static io.rowtide.source.method.query.QuerySettings.CURSOR;
import static io.rowtide.source.method.query.QuerySettings.DELETES;
import static io.rowtide.source.method.query.QuerySettings.MODE;
import static io.rowtide.source.method.query.QuerySettings.QUERY;
import static io.rowtide.source.method.query.QuerySettings.TIME_ZONE;
import static io.rowtide.source.method.query.QuerySettings.WHERE;

import io.rowtide.core.Digest;
import io.rowtide.core.change.Literal;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.core.type.ColumnType;
import io.rowtide.source.capture.index.RowIds;
import io.rowtide.source.catalog.CatalogTable;
import io.rowtide.source.catalog.SourceTable;
import io.rowtide.source.catalog.TableColumns;
import io.rowtide.source.catalog.TableRefusal;
import io.rowtide.source.method.query.Extraction;
import io.rowtide.source.method.query.QuerySettings.Deletes;
import io.rowtide.source.method.query.QuerySettings.Mode;
import io.rowtide.source.method.query.QueryTable;
import io.rowtide.source.read.CursorBounds;
import io.rowtide.source.read.CursorType;
import io.rowtide.source.read.ReadableTable;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table and what the settings ask of it, found to agree.
 *
 * @param cursor all rows that have one; null where the mode needs none
 * @param flag the column that marks a deleted row, or -1
 */
public record PollingPlan(
    Settings settings, QueryTable table, Mode mode, @Nullable CursorBounds cursor, int flag)
    implements SourceTable {
  public ReadableTable rows() {
    return table.rows();
  }

  @Override
  public Shape shape() {
    return table.rows().shape();
  }

  /** That of its events, which add an id to rows that are appended. */
  public Shape eventShape() {
    return appends() ? RowIds.keyed(shape()) : shape();
  }

  public TableId id() {
    return shape().table();
  }

  public <T> T get(Setting<T> setting) {
    return settings.get(setting, id());
  }

  public CursorBounds requireCursor() {
    return Objects.requireNonNull(cursor, "this mode has no cursor");
  }

  /** The counter behind the cursor, if the database keeps one. */
  public Optional<QueryTable.Versions> versions() {
    return Optional.ofNullable(cursor == null ? null : table.versions().get(name(cursor.column())));
  }

  /** Whether rows are only ever added, having no key by which to change them. */
  public boolean appends() {
    return mode == Mode.INCREMENTAL && shape().key().isEmpty();
  }

  public boolean keepsDeletedRows() {
    return appends()
        || get(DELETES) == Deletes.IGNORE
        || extraction().filter(Extraction::keepsLoadedRows).isPresent();
  }

  public Optional<Extraction> extraction() {
    return Optional.ofNullable(table.extraction());
  }

  public Optional<CursorBounds> range(Setting<Optional<CursorRange>> setting, long nowMicros) {
    return get(setting)
        .map(
            range ->
                range.on(requireCursor(), CursorType.instant(nowMicros).atZone(get(TIME_ZONE))));
  }

  /** A zero date, which is a literal, is how some applications say "not deleted". */
  public boolean isSoftDeleted(Row row) {
    Object cell = flag < 0 ? null : row.cell(flag);
    if (cell instanceof Number number
        && CursorType.of(shape().columns().get(flag).type()).orElse(null) == CursorType.NUMBER) {
      return number.doubleValue() != 0;
    }
    return cell != null
        && !cell.equals(false)
        && !(cell instanceof Literal literal && literal.text().matches("0000-.*|-?infinity"));
  }

  @Override
  public TableColumns allColumns() {
    return table.allColumns();
  }

  @Override
  public String fingerprint() {
    return basis() + "." + content();
  }

  @Override
  public Optional<String> carryForward(String earlier) {
    return Optional.of(earlier).filter(fingerprint()::equals);
  }

  public boolean hasSameBasis(String earlierFingerprint) {
    return earlierFingerprint.startsWith(basis() + ".");
  }

  /** Changes when what is stored of the table no longer holds, so that it must start again. */
  private String basis() {
    List<String> key = shape().key().stream().map(this::describe).toList();
    return Digest.base64(
        8,
        mode,
        key,
        cursor == null ? "" : name(cursor.column()) + cursor.cursorType(),
        keepsDeletedRows());
  }

  /** Changes when any row may have, with its cursor standing still. */
  private String content() {
    List<String> columns =
        IntStream.range(0, shape().columns().size()).mapToObj(this::describe).toList();
    String query = extraction().map(Extraction::options).orElse(get(QUERY));
    return Digest.base64(8, columns, get(WHERE), query, flag);
  }

  private String describe(int column) {
    ColumnType type = shape().columns().get(column).type();
    return name(column) + " " + type.kind() + " " + type.scale();
  }

  public String name(int column) {
    return shape().columns().get(column).name();
  }

  /** Whether an index is known to begin with a column. */
  public boolean isIndexed(int column) {
    return table.entry() != null && table.entry().isIndexed(List.of(name(column)));
  }

  /** The order of a poll. */
  public List<Integer> cursorOrder() {
    return Stream.concat(Stream.of(requireCursor().column()), shape().key().stream())
        .distinct()
        .toList();
  }

  /**
   * A user with only SELECT cannot add an index, so a small table is not refused for lacking one.
   */
  public void checkIndex(Database database, Problems problems) throws SQLException {
    CatalogTable entry = table.entry();
    if (mode != Mode.INCREMENTAL || entry == null || isIndexed(requireCursor().column())) {
      return;
    }
    String reason =
        "no index begins with its cursor %s, so each poll reads all of it."
            .formatted(name(requireCursor().column()));
    String create =
        entry.createCursorIndex(database, cursorOrder().stream().map(this::name).toList());
    if (entry.isLarge()) {
      TableRefusal.mendedBy("it is large, and " + reason, create)
          .or(MODE, "compare")
          .addTo(problems, settings.keyOf(CURSOR, id()), id());
    } else {
      problems.advise(CURSOR, "%s: %s Run: %s;".formatted(id(), reason, create));
    }
  }
}
