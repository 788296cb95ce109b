package io.rowtide.sink.apply.admit;

/** Why an event cannot follow what a mirror holds. */
public enum GapCause {
  EVENTS_MISSING(
      "events before it are missing. Retention removed them, or a converter or transform lost them"),
  START_MISSING(
      "the mirror has had none of the events before it. Retention removed them, or the sink's offsets are ahead of this target"),
  MIRROR_LOST("the mirror was dropped or emptied, and has lost the events before it"),
  SNAPSHOT_ABANDONED("the source did not finish the snapshot that was to fill an earlier gap"),
  SNAPSHOT_ROWS_MISSING("it goes on with a snapshot, some of whose earlier rows never arrived"),
  RUN_LOST("the rows that were staged for its full refresh are gone, or no longer fit the mirror"),
  RIVAL_SOURCE(
      "it is newly written, but of an older history than the mirror. Either two sources share a topic.prefix, or the source's clock was set back, or a suspended worker stored an old offset"),
  TOPIC_RECREATED("it is new, but its offset is not. The topic was deleted and made again"),
  ROW_MISSING(
      "it leaves a large value unchanged, and the mirror lacks the row that held it. Something other than the sink deleted that row"),

  RANGE_UNKNOWN(
      "it removes the rows of a partition, and the sink cannot tell which those are. A transform or column.types changes the partition column, or that column has invalid dates, or the source's clock was set back"),
  // The rest are found with no event to judge.
  RECORDS_REMOVED(
      "Kafka no longer has the records from there on. Retention removed them before the sink read them"),
  TOPIC_SHORTENED(
      "the topic now ends before what the sink has read. It was deleted and made again, and may have lost records"),
  OFFSET_MOVED("the sink's offset was moved there, past records that it had not applied"),
  MIRROR_GONE("the mirror was dropped or emptied"),
  LAST_EVENTS_MISSING(
      "the table was dropped or renamed at the source, and its last events are missing");

  private final String words;

  GapCause(String words) {
    this.words = words;
  }

  /** Completes "the event does not fit, because". */
  public String words() {
    return words;
  }

  public boolean isOfAnEvent() {
    return compareTo(RECORDS_REMOVED) < 0;
  }

  /**
   * The one to report when a later event does not fit either. A new snapshot mends all but a rival.
   */
  public GapCause then(GapCause later) {
    return later == RIVAL_SOURCE ? later : this;
  }
}
