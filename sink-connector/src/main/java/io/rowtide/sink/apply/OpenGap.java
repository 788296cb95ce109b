package io.rowtide.sink.apply;

import static io.rowtide.sink.settings.SinkSettings.GAPS_ALLOWED;

import io.rowtide.core.settings.Settings;
import io.rowtide.sink.admit.Batch.Hole;
import io.rowtide.sink.admit.GapWatch;
import io.rowtide.sink.decode.Source;

/** A gap that the sink is reading ahead of. */
record OpenGap(Hole hole, GapWatch watch) {

  static String describe(Hole hole, Source source) {
    String message =
        "The events of %s have a gap: the one at %s does not fit, because %s. Change snapshot.version on the source, then restart this task."
            .formatted(source.table(), source.at(hole.offset()), hole.misfit().cause());
    String allow = Settings.overrideKey(GAPS_ALLOWED, source.table());
    return switch (hole.misfit()) {
      case RIVAL_SOURCE, MIRROR_LOST, RUN_LOST -> message;
      case TOPIC_RECREATED ->
          "%s If its producer is not Rowtide, set %s=true instead: the mirror then takes the new records, and keeps the rows that they do not name."
              .formatted(message, allow);
      default ->
          "%s If the topic is compacted, or filtered on purpose, set %s=true instead."
              .formatted(message, allow);
    };
  }
}
