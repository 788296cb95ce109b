package io.rowtide.source.inspect;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.source.capture.emit.Topics;
import io.rowtide.source.method.query.PolledSource;
import io.rowtide.source.method.query.QuerySettings;
import io.rowtide.source.method.query.plan.PollingPlan;
import io.rowtide.source.read.CursorBounds;
import io.rowtide.source.read.Page;
import io.rowtide.source.read.PageReader;
import io.rowtide.source.read.PageSize;
import io.rowtide.source.read.Select;
import io.rowtide.source.read.TableUnavailable;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** A captured table, with the rows that its mirror should hold. */
public final class InspectedTable {
  /** Some of its rows, and the place after which they begin. */
  public record Rows(List<String> after, List<Row> rows) {}

  private interface Read<T> {
    T run() throws SQLException, TableUnavailable;
  }

  private static final int PAGE_ROWS = 32_768;
  private static final long PAGE_BYTES = 16 << 20;
  private static final Duration BUSY_PATIENCE = Duration.ofSeconds(3);

  private final PollingPlan plan;
  private final PolledSource source;

  /** Whether a place is the number of a page, since the engine can go on from no row. */
  private boolean countsPages;

  public InspectedTable(PollingPlan plan, PolledSource source) {
    this.plan = plan;
    this.source = source;
  }

  public TableId id() {
    return plan.id();
  }

  /** The shape of its rows. */
  public Shape shape() {
    return plan.shape();
  }

  /** That of its events, which add an id to rows that are appended. */
  public Shape eventShape() {
    return plan.eventShape();
  }

  public SourceInfo origin() {
    return source.origin();
  }

  public String topic() {
    return new Topics(plan.settings()).of(id());
  }

  /** Whether its mirror is meant to keep rows that {@link #readWhile} does not give. */
  public boolean mirrorKeepsMore() {
    return plan.keepsDeletedRows() || bounds() != null;
  }

  /** Gives rows until the consumer returns false, in short transactions if an index allows that. */
  public void readWhile(Predicate<Rows> consumer) {
    PageSize size = new PageSize(PAGE_ROWS, PAGE_BYTES);
    List<String> after = List.of();
    if (!shape().key().isEmpty()
        && plan.table().entry() != null
        && plan.rows().suitsPages(shape().key())) {
      while (after != null) {
        Page page = page(after, size.rows());
        size.learnFrom(page.rows());
        after = consumer.test(kept(after, page)) ? page.next() : null;
      }
      return;
    }
    stream(consumer);
  }

  private void stream(Predicate<Rows> consumer) {
    List<String> after = List.of();
    try (PageReader pages =
        patiently(() -> new PageReader(plan.rows(), select(List.of(), Select.ALL)))) {
      for (int number = 1; after != null; number++) {
        Page page = pages.next(PAGE_ROWS, PAGE_BYTES);
        countsPages |= List.of().equals(page.next());
        after = consumer.test(kept(after, page)) ? page.next() : null;
        after = after != null && countsPages ? List.of(Integer.toString(number)) : after;
      }
    } catch (SQLException failure) {
      throw failed(source.describe(failure));
    } catch (TableUnavailable unavailable) {
      throw inUse();
    }
  }

  /** The rows that follow a place now, with room for as many again as a page had. */
  public List<Row> readAgain(List<String> after) {
    if (countsPages) {
      return readAround(after.isEmpty() ? 0 : Integer.parseInt(after.get(0)));
    }
    Page page = page(after, PAGE_ROWS);
    List<Row> rows = new ArrayList<>(kept(after, page).rows());
    if (page.next() != null) {
      rows.addAll(kept(after, page(page.next(), PAGE_ROWS)).rows());
    }
    return rows;
  }

  /** A page, and the two beside it, into which its rows may have moved. */
  private List<Row> readAround(int wanted) {
    List<Row> rows = new ArrayList<>();
    int[] number = {0};
    stream(
        page -> {
          if (number[0] >= wanted - 1) {
            rows.addAll(page.rows());
          }
          return number[0]++ <= wanted;
        });
    return rows;
  }

  /** A file that is written to now and then is soon free again. */
  private static <T> T patiently(Read<T> read) throws SQLException, TableUnavailable {
    long began = System.nanoTime();
    while (true) {
      try {
        return read.run();
      } catch (TableUnavailable unavailable) {
        if (unavailable.isChanged() || System.nanoTime() - began > BUSY_PATIENCE.toNanos()) {
          throw unavailable;
        }
        LockSupport.parkNanos(BUSY_PATIENCE.toNanos() / 100);
      }
    }
  }

  public static ConnectException failed(String cause) {
    return new ConnectException("Cannot read the source: " + cause);
  }

  private Page page(List<String> after, int rows) {
    try {
      return patiently(() -> plan.rows().page(select(after, rows + 1), rows, PAGE_BYTES));
    } catch (SQLException failure) {
      throw failed(source.describe(failure));
    } catch (TableUnavailable unavailable) {
      throw inUse();
    }
  }

  private Select select(List<String> after, int limit) {
    return Select.inOrder(shape().key(), bounds(), after, limit);
  }

  private @Nullable CursorBounds bounds() {
    return plan.mode() == QuerySettings.Mode.FULL_REFRESH
        ? plan.range(QuerySettings.REFRESH_RANGE, source.clockMicros()).orElse(null)
        : null;
  }

  private Rows kept(List<String> after, Page page) {
    return new Rows(after, page.rows().stream().filter(row -> !plan.isSoftDeleted(row)).toList());
  }

  private ConnectException inUse() {
    return new ConnectException(
        "Cannot read %s: it is locked, or being altered. Try again.".formatted(id()));
  }
}
