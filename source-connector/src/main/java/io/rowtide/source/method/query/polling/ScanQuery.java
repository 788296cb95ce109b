package io.rowtide.source.method.query.polling;

import io.rowtide.core.change.Row;
import io.rowtide.core.type.Kind;
import io.rowtide.source.capture.snapshot.Chunk;
import io.rowtide.source.capture.snapshot.LogPoint;
import io.rowtide.source.capture.snapshot.ScanSource;
import io.rowtide.source.method.query.QuerySettings;
import io.rowtide.source.method.query.plan.PollingPlan;
import io.rowtide.source.read.CursorBounds;
import io.rowtide.source.read.CursorType;
import io.rowtide.source.read.Page;
import io.rowtide.source.read.Select;
import io.rowtide.source.read.TableUnavailable;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rows of one scan under query capture. Each kind chooses its rows when its turn comes. */
abstract class ScanQuery implements ScanSource {
  static final Page NO_ROWS = new Page(List.of(), null);

  final PolledTable table;
  final QueryContext context;

  /** Null until the rows have been chosen. */
  @Nullable PagedRead pages;

  /** When its turn came. */
  long beganMicros;

  ScanQuery(PolledTable table, QueryContext context) {
    this.table = table;
    this.context = context;
  }

  /** As {@link #read}, but null where that is empty. */
  abstract @Nullable Page readPage(List<String> after, boolean oneRow)
      throws SQLException, TableUnavailable;

  /** Polls take turns among themselves, and so do all other scans. */
  boolean isPoll() {
    return false;
  }

  @Override
  public final Optional<Chunk> read(List<String> after, boolean oneRow)
      throws SQLException, TableUnavailable {
    if (context.mustWait(this)) {
      return Optional.empty();
    }
    beganMicros = beganMicros == 0 ? context.now() : beganMicros;
    Page page;
    try {
      page = readPage(after, oneRow);
    } finally {
      context.setStreaming(this, pages != null && pages.isStreaming());
    }
    return Optional.ofNullable(page)
        .map(read -> new Chunk(table.eventShape(), read.rows(), read.next(), LogPoint.PASSED));
  }

  @Override
  public final int chunkRows() {
    return table.pageSize(isPoll()).rows();
  }

  @Override
  public final boolean isSoftDeleted(Row row) {
    return table.plan().isSoftDeleted(row);
  }

  @Override
  public boolean readsEveryRow() {
    PollingPlan plan = table.plan();
    return plan.table().entry() != null && plan.get(QuerySettings.WHERE).isEmpty();
  }

  @Override
  public final boolean isAppendOnly() {
    return table.plan().appends();
  }

  /**
   * Reads in key order. Paging would pass over a row with no key in silence, and the catalog cannot
   * rule one out for a view.
   */
  final PagedRead inKeyOrder(@Nullable CursorBounds bounds) throws SQLException, TableUnavailable {
    PollingPlan plan = table.plan();
    if (plan.table().entry() == null && !plan.shape().key().isEmpty()) {
      plan.rows().first(Select.anyWithoutKey());
    }
    return new PagedRead(table, table.pageSize(isPoll()), plan.shape().key(), bounds);
  }

  final PagedRead inCursorOrder(long from, long to) {
    PollingPlan plan = table.plan();
    return new PagedRead(
        table,
        table.pageSize(isPoll()),
        plan.cursorOrder(),
        plan.requireCursor().between(from, to));
  }

  /**
   * Gives the watermark the highest cursor that is not in the future. Returns the highest of all.
   */
  final long sampleCursor() throws SQLException, TableUnavailable {
    CursorBounds cursor = table.plan().requireCursor();
    Watermark watermark = table.watermark();
    long top = highest(cursor);
    long future = watermark.future(context.now());
    long high = top < future ? top : highest(cursor.between(Watermark.BOTTOM, future));
    watermark.sample(context.now(), high < future ? high : Watermark.BOTTOM);
    return top;
  }

  private long highest(CursorBounds bounds) throws SQLException, TableUnavailable {
    return table
        .plan()
        .rows()
        .first(Select.highest(bounds))
        .map(this::cursorOf)
        .orElse(Watermark.BOTTOM);
  }

  final long cursorOf(Row row) {
    CursorBounds cursor = table.plan().requireCursor();
    Kind kind = table.plan().shape().columns().get(cursor.column()).type().kind();
    return CursorType.ticks(Objects.requireNonNull(row.cell(cursor.column())), kind);
  }
}
