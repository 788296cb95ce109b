package io.rowtide.sink.apply.admit;

import static io.rowtide.sink.settings.SinkSettings.GAPS_ALLOWED;

import io.rowtide.core.settings.Settings;
import io.rowtide.sink.ledger.StreamPartition;

/** The offset of the first event that did not fit since the last that did, and the reason. */
public record Gap(long offset, GapCause cause) {
  /** The message for a person, with the remedy. */
  public String describe(StreamPartition stream) {
    String gap =
        (cause.isOfAnEvent()
                ? "The events of %s have a gap: the one at %s does not fit, because %s."
                : "The events of %s have a gap at %s, because %s.")
            .formatted(stream.table(), stream.at(offset), cause.words());
    String message = gap + " Change snapshot.version on the source, then restart this task.";
    String allow = Settings.overrideKey(GAPS_ALLOWED, stream.table());
    return switch (cause) {
      case RIVAL_SOURCE, MIRROR_LOST, RUN_LOST, ROW_MISSING, OFFSET_MOVED -> message;
      case MIRROR_GONE ->
          message
              + " If the mirror is no longer wanted, leave its table out at the source, and run rowtide release or set its state in _rowtide_ledger to 'released'.";
      case LAST_EVENTS_MISSING ->
          "%s No snapshot can bring them back. To keep the mirror as it is, set %s=true."
              .formatted(gap, allow);
      case RECORDS_REMOVED ->
          "%s If its producer is not Rowtide, build the mirror anew; or set %s=true, to go on without those records."
              .formatted(message, allow);
      case TOPIC_RECREATED, TOPIC_SHORTENED ->
          "%s If its producer is not Rowtide, set %s=true instead: the mirror then takes the new records, and keeps the rows that they do not name."
              .formatted(message, allow);
      default ->
          "%s If the topic is compacted, or filtered on purpose, set %s=true instead."
              .formatted(message, allow);
    };
  }
}
