package io.rowtide.sink.intake;

import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.settings.Settings;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.ErrantRecordReporter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Connect's dead-letter queue, if the user has asked for one. */
public final class DeadLetters {
  private static final String TOLERANCE = "errors.tolerance";
  private static final String TOPIC = "errors.deadletterqueue.topic.name";

  /** The remedy to offer where there is no queue. */
  public static final Remedy REMEDY =
      Remedy.when(
          "To set such records aside instead",
          new RemedyStep(RemedyStep.Action.SINK_SETTING, List.of(TOLERANCE, "all", "false")),
          new RemedyStep(RemedyStep.Action.SINK_SETTING, List.of(TOPIC, "<topic>", "false")));

  private final @Nullable ErrantRecordReporter reporter;

  /** Connect also has a reporter that only logs. Using that one would skip records. */
  public DeadLetters(Settings settings, @Nullable ErrantRecordReporter reporter) {
    boolean asked =
        settings.connectSetting(TOLERANCE).equalsIgnoreCase("all")
            && !settings.connectSetting(TOPIC).isEmpty();
    this.reporter = asked ? reporter : null;
  }

  public boolean isEnabled() {
    return reporter != null;
  }

  /** Returns once Kafka has the letter, so that no mark passes a record that is nowhere. */
  public void send(List<SinkRecord> letter, String reason) {
    try {
      for (SinkRecord record : letter) {
        Objects.requireNonNull(reporter).report(record, new DataException(reason)).get();
      }
    } catch (ExecutionException failure) {
      throw new ConnectException(
          "Cannot write to the topic in %s, so the record cannot be set aside. Its fault: %s"
              .formatted(TOPIC, reason),
          failure);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new ConnectException("Interrupted while writing a dead letter.", interrupted);
    }
  }
}
