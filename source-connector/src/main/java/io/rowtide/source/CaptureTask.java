package io.rowtide.source;

import io.rowtide.core.Version;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.emit.EventRecord;
import io.rowtide.source.capture.loop.CaptureThread;
import io.rowtide.source.capture.offset.StoredOffsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.jspecify.annotations.Nullable;

/** Hands a capture thread's batches to Connect, and Connect's receipts to it. */
abstract class CaptureTask extends SourceTask {
  private final CaptureMethod<?> method;
  private volatile @Nullable StoredOffsets stored;
  private @Nullable CaptureThread<?> capture;

  CaptureTask(CaptureMethod<?> method) {
    this.method = method;
  }

  @Override
  public String version() {
    return Version.CURRENT;
  }

  @Override
  public void start(Map<String, String> config) {
    Settings settings = new Settings(method.settings(), config, WorkerConfigs.of(context));

    StoredOffsets offsets = new StoredOffsets(context.offsetStorageReader(), settings);
    stored = offsets;
    capture = method.start(settings, offsets);
  }

  @Override
  public List<SourceRecord> poll() throws InterruptedException {
    return Objects.requireNonNull(capture).poll();
  }

  @Override
  public void commitRecord(SourceRecord record, @Nullable RecordMetadata metadata) {
    if (metadata == null && record.value() != null) {
      Objects.requireNonNull(stored).noteDroppedRecord();
    }
    if (record instanceof EventRecord event) {
      event.acknowledge();
    }
  }

  @Override
  public void commit() {
    StoredOffsets offsets = stored;
    if (offsets != null) {
      offsets.refresh();
    }
  }

  @Override
  public void stop() {
    StoredOffsets offsets = stored;
    if (offsets != null) {
      offsets.close();
    }
    // Only now, since this interrupts a thread that may be reading the offset.
    if (capture != null) {
      capture.close();
    }
  }
}
