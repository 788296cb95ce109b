package io.rowtide.source.method.extract;

import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.offset.DatabaseIdentity;
import io.rowtide.source.catalog.CaptureKind;
import io.rowtide.source.catalog.TableRefusal;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.method.extract.spool.Extract;
import io.rowtide.source.method.query.PolledSource;
import io.rowtide.source.method.query.plan.PollingCatalog;
import io.rowtide.source.settings.SourceSettings;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.jspecify.annotations.Nullable;

/** Presents an extractor to query capture, and has the threads that it runs on. */
final class ExtractSource implements PolledSource {
  private static final int THREADS = 4;

  private final Settings settings;
  private final ExtractorType type;
  private final Extractor extractor;
  private final TableSelection selection;
  private final ExecutorService threads;
  private final long startMicros = System.currentTimeMillis() * 1000 - System.nanoTime() / 1000;
  private volatile @Nullable ExtractCatalog catalog;

  ExtractSource(Settings settings, ExtractorType type) {
    this.settings = settings;
    this.type = type;
    selection = new TableSelection(settings, CaptureKind.QUERY);
    extractor = type.open(settings);
    threads =
        Executors.newFixedThreadPool(
            THREADS,
            BasicThreadFactory.builder()
                .namingPattern(
                    "rowtide-extract-" + settings.get(SourceSettings.TOPIC_PREFIX) + "-%d")
                .daemon(true)
                .build());
  }

  Settings settings() {
    return settings;
  }

  ExtractorType type() {
    return type;
  }

  Extractor extractor() {
    return extractor;
  }

  TableSelection selection() {
    return selection;
  }

  <T> CompletableFuture<T> inBackground(Supplier<T> work, Duration delay) {
    return CompletableFuture.supplyAsync(
        work, CompletableFuture.delayedExecutor(delay.toMillis(), TimeUnit.MILLISECONDS, threads));
  }

  @Override
  public PollingCatalog catalog(Settings same, Function<TableId, List<String>> stored) {
    ExtractCatalog opened = new ExtractCatalog(this, stored);
    catalog = opened;
    return opened;
  }

  /** Each run compares, so the same data may come from another address. */
  @Override
  public DatabaseIdentity identity() {
    return DatabaseIdentity.of(type.engine(), type.engine(), List.of());
  }

  @Override
  public SourceInfo origin() {
    return new SourceInfo(type.engine(), settings.get(SourceSettings.TOPIC_PREFIX), null);
  }

  /** The source has no clock, so this is the worker's. It never goes back. */
  @Override
  public long clockMicros() {
    return startMicros + System.nanoTime() / 1000;
  }

  /** A table that has no columns yet can hide none, and its rules are checked once it has. */
  @Override
  public Optional<Fault> whyInvisible(TableId table) {
    boolean unread = ExtractSettings.tables(settings).contains(table) && latest(table).isEmpty();
    return Optional.of(TableRefusal.of("it cannot be read.").faultOf(table)).filter(any -> unread);
  }

  @Override
  public List<String> columnNames(TableId table) {
    return latest(table).map(Extract::names).orElse(List.of());
  }

  @Override
  public long estimateRows(TableId table) {
    return latest(table).map(Extract::size).orElse(0);
  }

  private Optional<Extract> latest(TableId table) {
    return Optional.ofNullable(catalog).flatMap(opened -> opened.latest(table));
  }

  @Override
  public String describe(SQLException failure) {
    return failure.toString();
  }

  @Override
  public void close() {
    threads.shutdownNow();
    extractor.close();
    Optional.ofNullable(catalog).ifPresent(ExtractCatalog::abandon);
  }
}
