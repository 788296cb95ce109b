package io.rowtide.sink.apply;

import static io.rowtide.sink.settings.SinkSettings.GAPS_ALLOWED;

import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.admit.Batch.Hole;
import io.rowtide.sink.apply.admit.GapWatch;
import io.rowtide.sink.intake.Source;

/** A gap that the sink is reading ahead of. */
record OpenGap(Hole hole, GapWatch watch) {

  static String describe(Hole hole, Source source) {
    String gap =
        (hole.misfit().isOfAnEvent()
                ? "The events of %s have a gap: the one at %s does not fit, because %s."
                : "The events of %s have a gap at %s, because %s.")
            .formatted(source.table(), source.at(hole.offset()), hole.misfit().cause());
    String message = gap + " Change snapshot.version on the source, then restart this task.";
    String allow = Settings.overrideKey(GAPS_ALLOWED, source.table());
    return switch (hole.misfit()) {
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
