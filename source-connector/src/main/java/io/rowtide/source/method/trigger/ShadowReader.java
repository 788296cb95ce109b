package io.rowtide.source.method.trigger;

import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.client.Wait;
import io.rowtide.source.capture.client.Waits;
import io.rowtide.source.catalog.Cascades;
import io.rowtide.source.method.log.LogListener;
import io.rowtide.source.read.TableFaultException;
import io.rowtide.source.read.TableUnavailable;
import io.rowtide.source.settings.SourceSettings;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes batches from the shadow table, emits them, and purges those that Connect has stored. Every
 * mark in the table is this reader's, since it begins by clearing those of the one before.
 */
final class ShadowReader {
  private static final long BUSY_MICROS = 500_000;

  private final ShadowTable shadow;
  private final LongSupplier clock;
  private final Waits waits;
  private final int batchRows;
  private final long intervalMicros;
  private final long pageBytes;
  private final Map<String, ChangedRowReader> rowReaders = new HashMap<>();
  private final Map<String, Long> busyUntil = new HashMap<>();
  private ShadowTable.Header header;
  private @Nullable ShadowBatch batch;
  private boolean unmarking = true;
  private long purgedTo;
  private long nextPoll;
  private long drainingAt;
  private long drainedAt;
  private boolean catalogStale;

  /** Batches are numbered from the header's, which must be past all that any task has used. */
  ShadowReader(
      Settings settings,
      ShadowTable shadow,
      ShadowTable.Header first,
      LongSupplier clock,
      Waits waits)
      throws SQLException {
    this.shadow = shadow;
    this.clock = clock;
    this.waits = waits;
    batchRows = settings.get(TriggerSettings.BATCH_ROWS).intValue();
    intervalMicros = settings.get(TriggerSettings.POLL_INTERVAL).toMillis() * 1000;
    pageBytes = settings.get(SourceSettings.BUFFER_BYTES) / 8;
    header = first;
    catalogStale = !shadow.write(header);
  }

  /** The shadow table's id, and the last batch that has been emitted whole. */
  ShadowTable.Header header() {
    return header;
  }

  /** The last time at which every change that was then in the table has since been emitted. */
  long drainedAt() {
    return drainedAt;
  }

  /** Whether the catalog has been found out of date since this was last asked. */
  boolean takeCatalogStale() {
    boolean stale = catalogStale;
    catalogStale = false;
    return stale;
  }

  /** Does a bounded amount of work. Returns false if there is no more to do for now. */
  boolean step(
      Map<String, TriggerTable> byTag, Cascades cascades, long storedBatch, LogListener listener)
      throws SQLException {
    if (storedBatch > header.purged()) {
      header = new ShadowTable.Header(header.id(), header.batch(), storedBatch);
      catalogStale |= !shadow.write(header);
    }
    boolean purging = purgedTo < storedBatch && shadow.purge(storedBatch);
    purgedTo = purging ? purgedTo : storedBatch;
    if (unmarking) {
      unmarking = purging || shadow.unmark();
      return true;
    } else if (batch == null) {
      batch = take();
    }
    if (batch == null) {
      drainedAt = Math.max(drainedAt, drainingAt);
      return purging;
    } else if (batch.parts.isEmpty()) {
      mark(batch.done);
      batch = null;
      drainedAt = Math.max(drainedAt, drainingAt);
    } else {
      emit(batch, byTag, cascades, listener);
    }
    return !catalogStale;
  }

  private @Nullable ShadowBatch take() throws SQLException {
    long now = clock.getAsLong();
    if (now < nextPoll) {
      return null;
    }
    busyUntil.values().removeIf(until -> until <= now);
    List<ShadowTable.Entry> entries = shadow.untaken(batchRows, busyUntil.keySet());
    nextPoll = entries.size() < batchRows ? now + intervalMicros : 0;
    drainingAt = entries.size() < batchRows && busyUntil.isEmpty() ? now : 0;
    return entries.isEmpty() ? null : new ShadowBatch(entries);
  }

  /**
   * A table that is held or not captured gets a snapshot if it joins, so its entries are just
   * dropped.
   */
  private void emit(
      ShadowBatch taken, Map<String, TriggerTable> byTag, Cascades cascades, LogListener listener)
      throws SQLException {
    ShadowBatch.Part part = taken.parts.element();
    TriggerTable table = byTag.get(part.tag);
    if (table != null && table.isKeyless()) {
      listener.needsComparison(table.shape().table());
    } else if (table != null && !part.keys.isEmpty() && !listener.isHeld(table.shape().table())) {
      try {
        ChangedRowReader rowReader =
            rowReaders.computeIfAbsent(part.tag, tag -> new ChangedRowReader(pageBytes));
        part.keys
            .subList(0, rowReader.emit(table, part.keys, clock.getAsLong() / 1000, listener))
            .clear();
        waits.end(Wait.Subject.TABLE, table.shape().table());
      } catch (TableUnavailable unavailable) {
        waits.note(Wait.forTable(table.shape().table()));
        drainingAt = 0;
        catalogStale |= unavailable.isChanged();
        busyUntil.put(part.tag, clock.getAsLong() + (unavailable.isChanged() ? 0 : BUSY_MICROS));
        taken.parts.remove();
      } catch (TableFaultException unreadable) {
        if (unreadable.isUnfitKey()) {
          // The table will be held, or will have another key. Either makes these entries void.
          throw unreadable;
        }
        // Class 22 is bad data: a key's text that its type no longer takes, such as an enum's old
        // label.
        if (unreadable
            .sqlFailure()
            .filter(failure -> String.valueOf(failure.getSQLState()).startsWith("22"))
            .isEmpty()) {
          listener.cannotCarry(table.shape().table(), unreadable.refusal());
        }
        part.keys.clear();
        part.hasUnknown = true;
      }
      return;
    }
    if (table != null && part.hasUnknown) {
      listener.needsSnapshot(
          table.shape().table(), "it was truncated, or written under a stale trigger");
    }
    if (table != null) {
      cascades
          .from(table.shape().table())
          .forEach(
              (child, cascade) -> {
                if (part.setsOff(cascade, table.shape())) {
                  listener.needsComparison(child);
                }
              });
    }
    taken.done.addAll(taken.parts.remove().ids);
  }

  private void mark(List<Long> ids) throws SQLException {
    if (ids.isEmpty()) {
      return;
    }
    ShadowTable.Header next =
        new ShadowTable.Header(header.id(), header.batch() + 1, header.purged());
    if (shadow.write(next)) {
      shadow.mark(ids, next.batch());
      header = next;
    } else {
      catalogStale = true;
    }
  }
}
