package io.rowtide.sink.apply.admit;

import static io.rowtide.sink.settings.SinkSettings.GAPS_ALLOWED;

import io.rowtide.core.chain.PartitionSnapshot;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.sink.ledger.StreamPartition;
import java.util.List;

/** The offset of the first event that did not fit since the last that did, and the reason. */
public record Gap(long offset, GapCause cause) {
  /** What is wrong, with the ways to mend it. */
  public Fault fault(StreamPartition stream) {
    String words =
        (cause.isOfAnEvent()
                ? "The events of %s have a gap: the one at %s does not fit, because %s."
                : "The events of %s have a gap at %s, because %s.")
            .formatted(stream.table(), stream.at(offset), cause.words());
    return new Fault(FaultKind.GAP, stream.table(), words, remedies());
  }

  private List<Remedy> remedies() {
    Remedy snapshot = Remedy.of(RemedyStep.RESNAPSHOT);
    RemedyStep allow = RemedyStep.sinkSetting(GAPS_ALLOWED, "true");
    return switch (cause) {
      case MIRROR_LOST, RUN_LOST, ROW_MISSING, OFFSET_MOVED -> List.of(snapshot);
      case RANGE_UNKNOWN ->
          List.of(
              snapshot,
              Remedy.when(
                  "To have later changes of its partitions read the whole table too",
                  RemedyStep.sourceSetting(PartitionSnapshot.SETTING, "table"),
                  RemedyStep.RESNAPSHOT));
      case RIVAL_SOURCE ->
          List.of(
              Remedy.of(
                  RemedyStep.manual(
                      "put that right, in the last case by resetting the source's offsets"),
                  RemedyStep.RESNAPSHOT));
      case MIRROR_GONE ->
          List.of(
              snapshot,
              Remedy.when(
                  "If the mirror is no longer wanted",
                  RemedyStep.EXCLUDE_TABLE,
                  RemedyStep.RELEASE));
      case LAST_EVENTS_MISSING ->
          List.of(
              Remedy.when("No snapshot can bring them back. To keep the mirror as it is", allow));
      case RECORDS_REMOVED ->
          List.of(
              snapshot,
              Remedy.when(
                  "If its producer is not Rowtide", RemedyStep.manual("build the mirror anew")),
              Remedy.when("To go on without those records", allow));
      case TOPIC_RECREATED, TOPIC_SHORTENED ->
          List.of(
              snapshot,
              Remedy.when(
                  "If its producer is not Rowtide, and the mirror is to keep the rows that the new records do not name",
                  allow));
      default ->
          List.of(
              snapshot, Remedy.when("If the topic is compacted, or filtered on purpose", allow));
    };
  }
}
