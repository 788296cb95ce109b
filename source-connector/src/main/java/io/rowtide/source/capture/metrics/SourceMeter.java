package io.rowtide.source.capture.metrics;

import io.rowtide.core.change.TableId;
import io.rowtide.core.metrics.JmxRegistration;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.offset.Checkpoint;
import io.rowtide.source.capture.offset.TableState;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** A task's metrics, which outlast its connections. */
public final class SourceMeter implements SourceMXBean, AutoCloseable {
  private record Table(TableMeter meter, JmxRegistration bean) {}

  private final String connector;
  private final JmxRegistration bean;
  private final Map<TableId, Table> tables = new ConcurrentHashMap<>();
  private final AtomicLong errors = new AtomicLong();

  private volatile LongSupplier clockMicros = () -> System.currentTimeMillis() * 1000;
  private volatile String state = "connecting";
  private volatile RetainedLog held = RetainedLog.NOTHING;
  private boolean closed;

  public SourceMeter(Settings settings) {
    connector = settings.connectSetting("name");
    bean = new JmxRegistration(this, "source", "connector", connector);
  }

  /** Lag is measured by the database's clock. */
  public void connected(LongSupplier databaseMicros) {
    clockMicros = databaseMicros;
  }

  public void running() {
    state = "running";
  }

  /** A fault holds every table up. */
  public void blocked() {
    state = "blocked";
  }

  public void failed() {
    state = "source_down";
    errors.incrementAndGet();
  }

  public void holds(RetainedLog now) {
    held = now;
  }

  /** A table's meter, which is published from when it is first asked for. */
  public synchronized TableMeter table(TableId id, String topic) {
    Table table =
        tables.computeIfAbsent(
            id,
            unused -> {
              TableMeter meter = new TableMeter(() -> clockMicros.getAsLong());
              return new Table(
                  meter,
                  new JmxRegistration(
                      meter, "source-table", "connector", connector, "topic", topic));
            });
    if (closed) {
      table.bean().close();
    }
    return table.meter();
  }

  public synchronized void forget(TableId id) {
    Optional.ofNullable(tables.remove(id)).ifPresent(table -> table.bean().close());
  }

  /** Takes a checkpoint whose events Kafka has. */
  public void delivered(Checkpoint checkpoint) {
    for (TableState reached : checkpoint.tables()) {
      Table table = tables.get(reached.table());
      if (table != null) {
        table.meter().delivered(reached);
      }
    }
  }

  @Override
  public String getState() {
    return state;
  }

  @Override
  public long getErrorsTotal() {
    return errors.get();
  }

  @Override
  public long getHeldLogBytes() {
    return held.logBytes();
  }

  @Override
  public long getHeldShadowRows() {
    return held.shadowRows();
  }

  @Override
  public int getTables() {
    return tables.size();
  }

  @Override
  public int getTablesHeld() {
    return (int) tables.values().stream().filter(table -> table.meter().isHeld()).count();
  }

  @Override
  public int getTablesAwaitingSnapshot() {
    return (int) tables.values().stream().filter(table -> table.meter().awaitsSnapshot()).count();
  }

  @Override
  public synchronized void close() {
    closed = true;
    bean.close();
    tables.values().forEach(table -> table.bean().close());
  }
}
