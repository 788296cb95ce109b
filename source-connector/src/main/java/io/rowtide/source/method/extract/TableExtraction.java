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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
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

  /** In what an offset stores, this begins the durable bookmark, and no column. */
  private static final String BOOKMARK = "#";

  /** What an extraction came to: a result, or else a failure. */
  private record Outcome(
      @Nullable Result result, @Nullable Extract extract, @Nullable ExtractException failure) {}

  private final ExtractSource source;
  private final Settings settings;
  private final TableId table;
  private final QuerySettings.Mode mode;
  private final String options;

  private List<String> stored;
  private String durable;
  private String durableAtStart;
  private @Nullable CompletableFuture<Outcome> running;
  private @Nullable Result result;
  private @Nullable Extract latest;
  private @Nullable ExtractException failure;
  private long endedMicros;
  private long restMicros;

  TableExtraction(ExtractSource source, TableId table, List<String> stored) {
    this.source = source;
    this.table = table;
    this.stored = stored.stream().filter(entry -> !entry.startsWith(BOOKMARK)).toList();
    settings = source.settings();
    mode = ExtractSettings.mode(settings, table);
    options = ExtractSettings.digest(source.type(), settings, table);
    durable =
        stored.stream()
            .filter(entry -> entry.startsWith(BOOKMARK + options))
            .map(entry -> entry.substring((BOOKMARK + options).length()))
            .findAny()
            .orElse("");
    durableAtStart = durable;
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
    durableAtStart = durable;
    boolean onlyChanges = changesOnly || remembersLoaded();
    Map<String, String> all = new HashMap<>(bookmarks);
    all.compute(Extractor.DURABLE, (key, indexed) -> durable.isEmpty() ? null : durable);
    running =
        throughOutage(
            () -> extract(onlyChanges, all, columns),
            new Retry(settings.get(Retry.TIMEOUT)),
            Duration.ZERO);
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
    boolean hadFailed = failure != null;
    take(outcome);
    if (outcome.extract() != null || outcome.failure() != null) {
      return true;
    }
    // Nothing is new, so the columns of records that were never sent no longer count.
    if (latest != null && !latest.storedColumns().equals(stored)) {
      latest = null;
    }
    return hadFailed || latest == null;
  }

  private void take(Outcome outcome) {
    endedMicros = source.clockMicros();
    result = outcome.result();
    failure = outcome.failure();
    latest = outcome.extract() == null ? latest : outcome.extract();
  }

  /** It holds no thread between two tries, so tables that are out of reach hold up no other. */
  private CompletableFuture<Outcome> throughOutage(
      Supplier<Outcome> once, Retry retry, Duration delay) {
    return source
        .inBackground(once, delay)
        .thenCompose(
            outcome -> {
              ExtractException outage = outcome.failure();
              if (outage != null && outage.is(ExtractException.Cause.OUTAGE)) {
                Duration next = retry.after("read " + table, outage.refusal().reason(), true);
                if (retry.overdue().isEmpty()) {
                  return throughOutage(once, retry, next);
                }
              }
              return CompletableFuture.completedFuture(outcome);
            });
  }

  private Outcome extract(
      boolean changesOnly, Map<String, String> bookmarks, List<String> columns) {
    long began = source.clockMicros();
    Extractor.Extent extent = changesOnly ? Extractor.Extent.CHANGES : Extractor.Extent.ALL;
    boolean onlyNew =
        changesOnly && !bookmarks.keySet().stream().allMatch(Extractor.DURABLE::equals);
    Extract extract = null;
    try (RecordCollector collector =
        new RecordCollector(settings, table, columns, false, onlyNew)) {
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
    return Optional.ofNullable(result).filter(any -> durableAtStart.equals(durable));
  }

  @Override
  public void adoptColumns() {
    stored = Objects.requireNonNull(latest).storedColumns();
    restMicros = 0;
  }

  @Override
  public void noteSent(Map<String, String> bookmarks) {
    durable = bookmarks.getOrDefault(Extractor.DURABLE, "");
  }

  @Override
  public boolean remembersLoaded() {
    return !durable.isEmpty();
  }

  @Override
  public void forgetLoaded() {
    durable = "";
  }

  @Override
  public List<String> stored() {
    return durable.isEmpty()
        ? stored
        : Stream.concat(stored.stream(), Stream.of(BOOKMARK + options + durable)).toList();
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
