package io.rowtide.source.method.extract;

import io.rowtide.core.change.TableId;
import io.rowtide.core.retry.Retry;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.method.extract.spool.Extract;
import io.rowtide.source.method.extract.spool.ExtractException;
import io.rowtide.source.method.extract.spool.RecordCollector;
import io.rowtide.source.method.query.Extraction;
import io.rowtide.source.method.query.QuerySettings;
import io.rowtide.source.settings.SourceSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One table's extractions, and what the latest says of its columns. The capture thread calls it,
 * and only {@link #extract} runs beside that.
 */
final class TableExtraction implements Extraction {
  private static final Logger log = LoggerFactory.getLogger(TableExtraction.class);
  private static final long LONGEST_REST_MICROS = 60_000_000;

  /** What an extraction came to: a result, or else a failure. */
  private record Outcome(
      @Nullable Result result, @Nullable Extract extract, @Nullable ExtractException failure) {}

  private final ExtractSource source;
  private final Settings settings;
  private final TableId table;
  private final QuerySettings.Mode mode;
  private final String options;

  private List<String> stored;
  private @Nullable CompletableFuture<Outcome> running;
  private @Nullable Result result;
  private @Nullable Extract latest;
  private @Nullable ExtractException failure;
  private long endedMicros;
  private long restMicros;

  TableExtraction(ExtractSource source, TableId table, List<String> stored) {
    this.source = source;
    this.table = table;
    this.stored = stored;
    settings = source.settings();
    mode = ExtractSettings.mode(settings, table);
    options = ExtractSettings.digest(source.type(), settings, table);
  }

  QuerySettings.Mode mode() {
    return mode;
  }

  /** The latest extract. Before the first, its stored columns or else a sample describe it. */
  Extract describe() throws ExtractException {
    if (latest == null && failure == null) {
      try (RecordCollector collector = new RecordCollector(settings, table, stored, true, false)) {
        if (!collector.hasColumns()) {
          source.extractor().extract(table, Extractor.Extent.SAMPLE, Map.of(), collector);
        }
        latest = collector.finish(false);
      } catch (ExtractException refusal) {
        failure = refusal;
      } catch (InterruptedException stopped) {
        Thread.currentThread().interrupt();
        failure = interrupted();
      }
    }
    if (failure != null) {
      throw failure;
    }
    return Objects.requireNonNull(latest);
  }

  @Override
  public void start(boolean changesOnly, Map<String, String> bookmarks) {
    release();
    List<String> columns = stored;
    running = source.inBackground(() -> extractThroughOutage(changesOnly, bookmarks, columns));
  }

  /** Extracts every record on this thread, with one try. */
  void extractNow() {
    take(extract(false, Map.of(), stored));
  }

  /** A held table has no runs, but only another extraction can show that its cause is gone. */
  void retry() {
    long heartbeat = settings.get(SourceSettings.HEARTBEAT).toMillis() * 1000;
    if (running == null && source.clockMicros() >= endedMicros + restMicros) {
      restMicros = Math.min(LONGEST_REST_MICROS, Math.max(heartbeat, restMicros * 3 / 2));
      start(false, Map.of());
    }
  }

  /** Takes an extraction that has ended. Returns whether the table must be described again. */
  boolean collect() {
    if (running == null || !running.isDone()) {
      return false;
    }
    Outcome outcome = running.join();
    running = null;
    take(outcome);
    return outcome.extract() != null || outcome.failure() != null;
  }

  private void take(Outcome outcome) {
    endedMicros = source.clockMicros();
    result = outcome.result();
    failure = outcome.failure();
    latest = outcome.extract() == null ? latest : outcome.extract();
  }

  private Outcome extractThroughOutage(
      boolean changesOnly, Map<String, String> bookmarks, List<String> columns) {
    Retry retry = new Retry(settings.get(Retry.TIMEOUT));
    try {
      while (true) {
        Outcome outcome = extract(changesOnly, bookmarks, columns);
        ExtractException outage = outcome.failure();
        if (outage == null || !outage.is(ExtractException.Cause.OUTAGE)) {
          return outcome;
        }
        Duration delay = retry.after("read " + table, outage.refusal().reason(), true);
        if (retry.overdue().isPresent()) {
          return outcome;
        }
        Thread.sleep(delay.toMillis());
      }
    } catch (InterruptedException stopped) {
      return new Outcome(null, null, interrupted());
    }
  }

  private Outcome extract(
      boolean changesOnly, Map<String, String> bookmarks, List<String> columns) {
    long began = source.clockMicros();
    Extractor.Extent extent = changesOnly ? Extractor.Extent.CHANGES : Extractor.Extent.ALL;
    Extract extract = null;
    try (RecordCollector collector =
        new RecordCollector(settings, table, columns, false, changesOnly && !bookmarks.isEmpty())) {
      Map<String, String> next =
          source.extractor().extract(table, extent, bookmarks, collector).orElse(null);
      if (next != null) {
        extract = collector.finish(changesOnly || keepsLoadedRows());
        extract.checkKey(keyOf(extract), source.type().lastRecordWins(mode));
        log.debug("Extracted {} records of {}.", extract.size(), table);
      }
      return new Outcome(new Result(began, changesOnly, next), extract, null);
    } catch (ExtractException refusal) {
      Optional.ofNullable(extract).ifPresent(Extract::close);
      return new Outcome(null, null, refusal);
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
      return new Outcome(null, null, interrupted());
    }
  }

  /** None if a column of it is missing or excluded, which describing the table will report. */
  private List<String> keyOf(Extract extract) {
    return source
        .selection()
        .chooseQueryColumns(table, extract.names(), new Problems())
        .map(ColumnChoice::key)
        .orElse(List.of());
  }

  private static ExtractException interrupted() {
    return ExtractException.outage("reading it was interrupted.");
  }

  @Override
  public boolean isRunning() {
    return running != null;
  }

  @Override
  public Optional<Result> result() {
    return Optional.ofNullable(result);
  }

  @Override
  public void adoptColumns() {
    stored = Objects.requireNonNull(latest).storedColumns();
    restMicros = 0;
  }

  @Override
  public List<String> storedColumns() {
    return stored;
  }

  @Override
  public void release() {
    if (result != null && latest != null) {
      latest.close();
    }
    result = null;
  }

  /** Frees its disk, even if an extraction is about to end. Any thread may call it. */
  @SuppressWarnings("FutureReturnValueIgnored") // Its task has ended, so nobody is left to tell.
  void abandon() {
    Optional.ofNullable(latest).ifPresent(Extract::close);
    Optional.ofNullable(running)
        .ifPresent(
            future ->
                future.thenAccept(
                    outcome -> Optional.ofNullable(outcome.extract()).ifPresent(Extract::close)));
  }

  @Override
  public boolean keepsLoadedRows() {
    return mode == QuerySettings.Mode.INCREMENTAL && source.type().keepsLoadedRows();
  }

  @Override
  public String options() {
    return options;
  }
}
