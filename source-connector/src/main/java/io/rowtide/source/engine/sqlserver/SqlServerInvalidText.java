package io.rowtide.source.engine.sqlserver;

import io.rowtide.core.change.TableId;
import org.apache.kafka.connect.errors.ConnectException;

/** A column holds text that is not Unicode, and so cannot be put in an event. */
public final class SqlServerInvalidText extends ConnectException {
  private static final long serialVersionUID = 1;

  private static final String REASON =
      "column %s holds half of a surrogate pair, as LEFT or SUBSTRING leaves when it cuts an emoji. Correct the value, or name the column in columns.exclude";

  private final String reason;

  SqlServerInvalidText(TableId table, String column) {
    super("Cannot read %s: %s; then restart the task.".formatted(table, REASON.formatted(column)));
    reason = REASON.formatted(column);
  }

  public String reason() {
    return reason;
  }
}
