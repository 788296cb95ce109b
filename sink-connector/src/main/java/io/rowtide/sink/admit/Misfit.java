package io.rowtide.sink.admit;

/** Why an event cannot follow what a mirror holds. */
public enum Misfit {
  EVENTS_MISSING(
      "events before it are missing. Retention removed them, or a converter or transform lost them"),
  START_MISSING(
      "the mirror has had none of the events before it. Retention removed them, or the sink's offsets are ahead of this target"),
  MIRROR_LOST("the mirror was dropped or emptied, and has lost the events before it"),
  SNAPSHOT_ABANDONED("the source did not finish the snapshot that was to fill an earlier gap"),
  RUN_LOST("the rows that were staged for its full refresh are gone, or no longer fit the mirror"),
  RIVAL_SOURCE(
      "it is newly written, but of an older history than the mirror. Either two sources share a topic.prefix, or the source's clock was set back; put that right first"),
  TOPIC_RECREATED("it is new, but its offset is not. The topic was deleted and made again");

  private final String cause;

  Misfit(String cause) {
    this.cause = cause;
  }

  /** Completes "the event does not fit, because". */
  public String cause() {
    return cause;
  }
}
