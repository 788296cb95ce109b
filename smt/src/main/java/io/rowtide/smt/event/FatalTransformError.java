package io.rowtide.smt.event;

import io.rowtide.core.change.TableId;
import io.rowtide.core.rule.RefusedEvents;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.errors.DataException;

/**
 * Ends a task that cannot hold the table. Under {@code errors.tolerance=all} Connect would survive
 * any exception: it would skip the record, and copy it to the dead-letter queue as it was before
 * any transform. It lets only an error through.
 */
public final class FatalTransformError extends Error {
  private static final long serialVersionUID = 1;

  /** The message must hold no row value. */
  public FatalTransformError(String message) {
    super(message);
  }

  /** For what cannot do without a value that the log left out. */
  public static FatalTransformError unchanged(String what, TableId table) {
    return new FatalTransformError(
        "%s needs a value that a change to %s left out of the log, since it did not change. Give the source table REPLICA IDENTITY FULL (in MySQL, keep binlog_row_image=FULL in every session). A source that holds the table mends it by a snapshot; if its task has failed, delete its offsets. A sink must pass over this change: move its offset to the topic's end, and change the source's snapshot.version."
            .formatted(what, table));
  }

  /** Has a sink hold the record's table, so that the record may be dropped. Or else throws this. */
  public void reportOrThrow(ConnectRecord<?> record) {
    if (!RefusedEvents.report(record, String.valueOf(getMessage()))) {
      throw this;
    }
  }

  /** Only a {@link DataException} is known not to quote a value. */
  public static FatalTransformError of(String topic, RuntimeException fault) {
    FatalTransformError stop =
        new FatalTransformError(
            "Cannot transform a record of topic %s. %s"
                .formatted(
                    topic,
                    fault instanceof DataException
                        ? fault.getMessage()
                        : "Reading it raised %s. Check that it fits its schema."
                            .formatted(fault.getClass().getName())));
    stop.setStackTrace(fault.getStackTrace());
    return stop;
  }
}
