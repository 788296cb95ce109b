package io.rowtide.source.capture.emit;

import io.rowtide.core.batch.BatchEnvelope;
import io.rowtide.core.batch.SourceRecordFormat;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.rule.BatchTransforms;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.catalog.TableRefusal;
import io.rowtide.source.read.TableFaultException;
import io.rowtide.source.settings.SourceSettings;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Finds an event that is too large for the task's producer. Connect would fail the whole task for
 * it, in words that name no table. Nothing is refused unless its size can be told.
 */
final class EventSizeLimit {
  private static final String MAX_REQUEST = "producer.override.max.request.size";
  private static final long KAFKA_DEFAULT = 1 << 20;

  /** About what the envelope and its schema take in JSON, and what each column adds to that. */
  private static final int JSON_ENVELOPE_BYTES = 3000;

  private static final int JSON_COLUMN_BYTES = 300;

  /** An escape in JSON has six bytes, for a character that takes two in the heap. */
  private static final int MOST_GROWTH = 3;

  private final Settings settings;
  private final String topic;
  private final boolean json;
  private final long limit;
  private @Nullable SourceTransforms transforms;

  EventSizeLimit(Settings settings, String topic) {
    this.settings = settings;
    this.topic = topic;
    String converter = setting("value.converter", "value.converter");
    json = converter.matches(".*Json(Converter)?");
    BatchTransforms chain = new BatchTransforms(settings, topic);
    boolean predictable =
        (json || converter.matches(".*(Avro|JsonSchema)(Converter)?"))
            && chain.blind().isEmpty()
            && chain.undecided().isEmpty();
    String chosen = setting(MAX_REQUEST, "producer.max.request.size");
    boolean isDefault = chosen.isEmpty() && settings.knowsWorker();
    long known = isDefault ? KAFKA_DEFAULT : NumberUtils.toLong(chosen, Long.MAX_VALUE);
    limit = predictable ? known : Long.MAX_VALUE;
  }

  private String setting(String ofConnector, String ofWorker) {
    String own = settings.connectSetting(ofConnector);
    return own.isEmpty() ? settings.workerSetting(ofWorker) : own;
  }

  /** Throws {@link TableFaultException} if any of the changes is too large. */
  void check(BatchEnvelope changes) {
    long doubtful = (limit - overhead(changes.shape())) / MOST_GROWTH;
    for (Change change : changes.changes()) {
      if (change.bytes() > doubtful) {
        // A transform may drop or mask what is large.
        transforms = transforms == null ? new SourceTransforms(settings, topic) : transforms;
        long size = sizeOf(transforms.apply(changes.with(List.of(change))));
        if (size > limit) {
          throw TableFaultException.of(changes.shape().table(), refusal(size));
        }
      }
    }
  }

  private long overhead(Shape shape) {
    return json ? JSON_ENVELOPE_BYTES + (long) JSON_COLUMN_BYTES * shape.columns().size() : 0;
  }

  private long sizeOf(BatchEnvelope one) {
    Change change = one.changes().get(0);
    Stream<Row> rows =
        one.flat() != null
            ? Stream.of(change.row())
            : Stream.concat(Stream.ofNullable(change.before()), Stream.ofNullable(change.after()));
    return overhead(one.shape()) + rows.mapToLong(this::sizeOf).sum();
  }

  private long sizeOf(Row row) {
    return IntStream.range(0, row.size()).mapToLong(index -> sizeOfCell(row.cell(index))).sum();
  }

  /** Where it is not exact, it is the least that the cell can take. */
  private long sizeOfCell(@Nullable Object cell) {
    if (cell instanceof byte[] binary) {
      return json ? binary.length * 4L / 3 : binary.length;
    } else if (cell instanceof List<?> elements) {
      return elements.size() + elements.stream().mapToLong(this::sizeOfCell).sum();
    } else if (cell instanceof String text) {
      long escapes = json ? 2 + text.chars().mapToLong(EventSizeLimit::escape).sum() : 0;
      return Utils.utf8Length(text) + escapes;
    }
    return json && !(cell instanceof BigDecimal) ? String.valueOf(cell).length() : 1;
  }

  /** How many bytes JSON's escape adds to a character's in UTF-8. */
  private static int escape(int unit) {
    return switch (unit) {
      case '"', '\\', '\n', '\r', '\t' -> 1;
      default -> unit < ' ' ? 5 : Character.isSurrogate((char) unit) ? 4 : 0;
    };
  }

  private TableRefusal refusal(long size) {
    String enough = Long.toString(Long.highestOneBit(size) << 1);
    return new TableRefusal(
        FaultKind.UNREADABLE_CHANGE,
        "one of its events has about %d kB, and the producer sends at most %d kB in a record of topic %s."
            .formatted(size / 1000, limit / 1000, topic),
        List.of(
            Remedy.when(
                "If only Rowtide reads that topic",
                RemedyStep.sourceSetting(SourceRecordFormat.SETTING, "batch")),
            Remedy.of(
                RemedyStep.manual("raise the topic's max.message.bytes to " + enough),
                new RemedyStep(
                    RemedyStep.Action.SOURCE_SETTING, List.of(MAX_REQUEST, enough, "false"))),
            Remedy.of(
                RemedyStep.sourceSetting(SourceSettings.COLUMNS_EXCLUDE, "<the large column>"))));
  }
}
