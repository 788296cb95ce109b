package io.rowtide.source.method.log;

import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.snapshot.Chunk;
import io.rowtide.source.capture.snapshot.LogPoint;
import io.rowtide.source.capture.snapshot.ReadThrottle;
import io.rowtide.source.capture.snapshot.ScanRunner;
import io.rowtide.source.capture.snapshot.ScanSource;
import io.rowtide.source.capture.table.CapturedTable;
import io.rowtide.source.read.Page;
import io.rowtide.source.read.PageSize;
import io.rowtide.source.read.TableUnavailable;
import io.rowtide.source.settings.SourceSettings;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts the scans of tables with no key: a check, which only takes the rows' checksum, and a full
 * refresh, which the sink stages and swaps in. One of them at a time has a read open.
 */
final class RefreshScans {
  private static final Logger log = LoggerFactory.getLogger(RefreshScans.class);
  private static final long PROBE_MICROS = 500_000;

  /** A read that stands still keeps old row versions, and after five minutes MySQL would end it. */
  private static final long STALL_MICROS = 240_000_000;

  private final Settings settings;
  private final KeylessSource source;
  private final ScanRunner runner;
  private @Nullable FullRead open;

  /** The scan whose read is open; null if that has been cancelled, and is yet to be closed. */
  private @Nullable Scan reading;

  private long lastPageAt;
  private long nextProbe;

  RefreshScans(Settings settings, KeylessSource source, ScanRunner runner) {
    this.settings = settings;
    this.source = source;
    this.runner = runner;
  }

  /** Sends every row, in place of any scan of the table that is under way. */
  void refresh(KeylessTable table) {
    CapturedTable captured = table.captured();
    runner.cancel(captured);
    captured.snapshot().restart();
    captured.rows().forget();
    runner.snapshot(captured, new Scan(table, true));
  }

  /** Refreshes the table, unless its rows prove to be those that were last sent. */
  void check(KeylessTable table) {
    CapturedTable captured = table.captured();
    if (!captured.rows().areKnown()) {
      refresh(table);
    } else {
      runner.cancel(captured);
      runner.resend(captured, new Scan(table, false));
    }
  }

  /** Ends a read that would harm the source if it stayed open. Its scan then begins again. */
  void maintain(long now) throws SQLException {
    Scan scan = reading;
    if (open != null && scan != null && now >= nextProbe) {
      nextProbe = now + PROBE_MICROS;
      boolean stalled = now - lastPageAt > STALL_MICROS;
      if (stalled || open.blocksOthers()) {
        log.info(
            "The read of {} will begin again: {}.",
            scan.table.captured().id(),
            stalled ? "Connect is taking no rows" : "it has made way for DDL");
        scan.table.postpone(now, 1);
        check(scan.table);
      }
    }
    if (reading == null) {
      close();
    }
  }

  private void close() throws SQLException {
    FullRead ended = open;
    open = null;
    reading = null;
    if (ended != null) {
      ended.close();
    }
  }

  private final class Scan implements ScanSource {
    private final KeylessTable table;
    private final boolean sends;
    private final PageSize size;

    /** Its rows must come after any change that was logged while the table had a key. */
    private @Nullable LogPoint notBefore;

    private long began;
    private String counter = "";
    private String checksum = "";
    private int pageRows;
    private int pagesHeld;

    Scan(KeylessTable table, boolean sends) {
      this.table = table;
      this.sends = sends;
      long mostRows = SourceSettings.chunkRows(settings, table.captured().id());
      size =
          new PageSize(
              ReadThrottle.chunkRows(settings, mostRows), SourceSettings.chunkBytes(settings));
    }

    @Override
    public Optional<Chunk> read(List<String> after, boolean oneRow)
        throws SQLException, InterruptedException, TableUnavailable {
      FullRead read = equals(reading) ? open : begin();
      if (read == null) {
        return Optional.empty();
      }
      long asked = source.clockMicros();
      Page page = read.next();
      lastPageAt = source.clockMicros();
      table.spend(lastPageAt - asked);
      pageRows = page.rows().size();
      pagesHeld++;
      if (page.next() == null) {
        checksum = read.checksum();
        close();
      }
      return Optional.of(
          new Chunk(
              read.table().shape(), sends ? page.rows() : List.of(), page.next(), LogPoint.PASSED));
    }

    /** Null if it must wait for its turn. */
    private @Nullable FullRead begin() throws SQLException, InterruptedException, TableUnavailable {
      began = source.clockMicros();
      if (open != null || !table.mayBeRead(began)) {
        return null;
      }
      notBefore = notBefore != null ? notBefore : sends ? source.now() : LogPoint.PASSED;
      if (!notBefore.isPassed()) {
        return null;
      }
      FullRead read = new FullRead(source.rows(table.captured().id()), size);
      open = read;
      if (!source.ownsStream()) {
        close();
        throw TableUnavailable.busy();
      }
      reading = this;
      nextProbe = source.clockMicros() + PROBE_MICROS;
      counter = table.counter();
      table.readBegins(sends);
      return read;
    }

    @Override
    public int chunkRows() {
      return size.rows();
    }

    @Override
    public int rowsRead(Chunk latest) {
      return pageRows;
    }

    /** A check emits nothing, and has its answer once its last page has left the runner. */
    @Override
    public void emitted(int changes) {
      if (sends || --pagesHeld > 0 || checksum.isEmpty()) {
        return;
      } else if (checksum.equals(table.captured().rows().checksum())) {
        table.caughtUp(began, counter, source.clockMicros());
      } else {
        refresh(table);
      }
    }

    @Override
    public void finished() {
      table.captured().rows().sent(checksum);
      table.caughtUp(began, counter, source.clockMicros());
    }

    @Override
    public void cancelled() {
      reading = equals(reading) ? null : reading;
    }

    @Override
    public boolean isResumable() {
      return false;
    }
  }
}
