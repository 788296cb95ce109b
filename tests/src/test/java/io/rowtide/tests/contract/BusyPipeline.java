package io.rowtide.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Writers;
import java.time.Duration;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A pipeline whose table is being written, and whose snapshot is slow enough to interrupt. */
final class BusyPipeline implements AutoCloseable {
  private static final int ROWS = 10_000;
  private static final int CHUNK_ROWS = 2;
  private static final Pattern CURSOR = Pattern.compile(" reading \\d[^,}]*");

  private final Pipeline pipeline;
  private Writers writer;

  BusyPipeline(Pipeline pipeline) {
    this.pipeline = pipeline.patience(Duration.ofMinutes(2));
    Rows.create(pipeline.source(), ROWS);
    pipeline
        .sourceConnector()
        .set("snapshot.chunk.rows", CHUNK_ROWS)
        // No offset can be read until a killed worker's open transaction has timed out.
        .set("producer.override.transaction.timeout.ms", 10_000);
  }

  void startSinkAndWriter() {
    pipeline.sinkConnector().start();
    writer = new Writers(pipeline.source(), 1, Duration.ofMillis(10), Writers.mixed("t", ROWS));
  }

  void startCapture() {
    pipeline.sourceConnector().start();
  }

  void awaitWrites() {
    writer.awaitMore(100);
  }

  void stopWriter() {
    if (writer != null) {
      writer.close();
    }
  }

  void awaitStoredCursor() {
    pipeline.await("a stored cursor in " + this, () -> !cursor().isEmpty());
  }

  void requireUnfinishedSnapshot() {
    assertThat(pipeline.records("t"))
        .as("events of " + this)
        .noneMatch(
            record -> !record.isTombstone() && record.rawValue().contains("\"snapshot\":\"last\""));
  }

  /** Once the snapshot has gone on by itself, longer chunks bring it to its end. */
  void finishSnapshot() {
    String interrupted = cursor();
    pipeline.await("the snapshot to go on in " + this, () -> !cursor().equals(interrupted));
    pipeline.sourceConnector().set("snapshot.chunk.rows", ROWS / 10).start();
    pipeline.await("the snapshot's end in " + this, () -> offsets().contains(" whole"));
  }

  void awaitMirrored() {
    pipeline.awaitMirrored("t");
  }

  /** A snapshot that began again would be a new generation. */
  List<Long> generations() {
    return pipeline.records("t").stream()
        .filter(record -> !record.isTombstone() && record.rawValue().contains("\"op\":\"r\""))
        .map(record -> record.value().at("/source/generation").asLong())
        .distinct()
        .toList();
  }

  @Override
  public void close() {
    stopWriter();
    pipeline.close();
  }

  @Override
  public String toString() {
    return pipeline.source().engine() + " to " + pipeline.target().engine();
  }

  private String cursor() {
    return CURSOR.matcher(offsets()).results().map(MatchResult::group).findFirst().orElse("");
  }

  private String offsets() {
    return pipeline.sourceConnector().offsets().toString();
  }
}
