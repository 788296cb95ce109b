package io.rowtide.source.method.log;

import io.rowtide.core.batch.BatchReader;
import io.rowtide.core.change.Change;
import io.rowtide.core.envelope.EnvelopeReader;
import io.rowtide.core.memory.MemoryBudget;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.emit.EventRecord;
import io.rowtide.source.capture.emit.RecordQueue;
import io.rowtide.source.capture.loop.CaptureLoop;
import io.rowtide.source.capture.offset.FaultOffset;
import io.rowtide.source.capture.offset.OffsetCipher;
import io.rowtide.source.capture.offset.OffsetFormat;
import io.rowtide.source.capture.offset.StoredOffsets;
import io.rowtide.source.capture.offset.TableState;
import io.rowtide.source.settings.SourceSettings;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.OffsetStorageReader;

/** What Connect does for source tasks: it sends their records in order, and stores offsets late. */
final class SimulatedWorker implements OffsetStorageReader {
  final List<Change> topic = new ArrayList<>();
  private final EnvelopeReader reader = new EnvelopeReader();
  private final BatchReader batches = new BatchReader();
  private Map<String, Object> stored;

  /** That of the tasks which start from now on. */
  String format = "event";

  @Override
  public <T> Map<String, Object> offset(Map<String, T> partition) {
    return stored;
  }

  @Override
  public <T> Map<Map<String, T>, Map<String, Object>> offsets(
      Collection<Map<String, T>> partitions) {
    Map<Map<String, T>, Map<String, Object>> found = new HashMap<>();
    partitions.stream()
        .filter(partition -> !FaultOffset.isPartition(partition))
        .forEach(partition -> found.put(partition, offset(partition)));
    return found;
  }

  boolean hasOffset() {
    return stored != null;
  }

  TableState table() {
    return OffsetFormat.read(stored, OffsetCipher.NONE).tables().get(0);
  }

  void resetOffsets() {
    stored = null;
  }

  /** The real capture logic, on a simulated source. */
  final class Task {
    private final RecordQueue queue;
    private final Deque<SourceRecord> unsent = new ArrayDeque<>();
    private final LogSource source;
    private final StoredOffsets offsets;
    private final CaptureLoop<?> capture;
    private Map<String, ?> acknowledged;

    Task(SimulatedDatabase database, int snapshotVersion) throws Exception {
      Settings settings =
          new Settings(
              SourceSettings.ALL,
              Map.of(
                  "topic.prefix",
                  "p",
                  "tables",
                  "s.*",
                  "record.format",
                  format,
                  "snapshot.chunk.rows",
                  "3",
                  "snapshot.version",
                  "v" + snapshotVersion));
      queue = new RecordQueue(settings, new MemoryBudget(Long.MAX_VALUE).allocate(Long.MAX_VALUE));
      source = database.connect();
      offsets = new StoredOffsets(SimulatedWorker.this, settings);
      capture = new LogCaptureStarter(settings, offsets, queue).start(source);
    }

    void step() throws Exception {
      capture.step();
      for (boolean more = true; more; ) {
        more = unsent.addAll(queue.take(Duration.ZERO));
      }
    }

    /** Connect acknowledges a record that it drops, too. */
    void send(int count, boolean lose) {
      for (; count > 0 && !unsent.isEmpty(); count--) {
        SourceRecord record = unsent.remove();
        boolean isEvent = record.topic().equals("p.s.t") && record.value() != null;
        if (isEvent && lose) {
          offsets.noteDroppedRecord();
        } else if (isEvent && record.value() instanceof byte[] batch) {
          topic.addAll(batches.read(batch, "").changes());
        } else if (isEvent) {
          topic.add(reader.read(record.keySchema(), record.value()));
        }
        ((EventRecord) record).acknowledge();
        acknowledged = record.sourceOffset();
      }
    }

    void work(int steps) throws Exception {
      for (int i = 0; i < steps; i++) {
        step();
        send(Integer.MAX_VALUE, false);
      }
    }

    void storeOffset() {
      if (acknowledged != null) {
        stored = new HashMap<>(acknowledged);
        source.release(offsets.read().orElseThrow().offset());
        acknowledged = null;
      }
    }
  }
}
