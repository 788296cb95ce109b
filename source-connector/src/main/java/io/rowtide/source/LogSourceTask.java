package io.rowtide.source;

import io.rowtide.core.Version;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.emit.EventRecord;
import io.rowtide.source.log.CaptureThread;
import io.rowtide.source.log.LogEngine;
import io.rowtide.source.offset.StoredOffsets;
import io.rowtide.source.settings.SourceSettings;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.jspecify.annotations.Nullable;

/** The task of {@link LogSourceConnector}. */
public final class LogSourceTask extends SourceTask {
  private volatile @Nullable StoredOffsets stored;
  private @Nullable CaptureThread capture;

  @Override
  public String version() {
    return Version.CURRENT;
  }

  @Override
  public void start(Map<String, String> config) {
    Settings settings = new Settings(LogEngines.SETTINGS, config);
    Problems problems = new Problems();
    Optional<LogEngine> engine = LogEngines.of(settings, problems);
    problems.throwIfAny();
    StoredOffsets offsets =
        new StoredOffsets(context.offsetStorageReader(), settings.get(SourceSettings.TOPIC_PREFIX));
    stored = offsets;
    capture = new CaptureThread(settings, engine.orElseThrow(), offsets);
  }

  @Override
  public List<SourceRecord> poll() throws InterruptedException {
    return Objects.requireNonNull(capture).poll();
  }

  @Override
  public void commitRecord(SourceRecord record, @Nullable RecordMetadata metadata) {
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
    if (capture != null) {
      capture.close();
    }
    StoredOffsets offsets = stored;
    if (offsets != null) {
      offsets.close();
    }
  }
}
