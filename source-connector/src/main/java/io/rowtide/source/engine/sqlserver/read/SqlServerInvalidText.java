package io.rowtide.source.engine.sqlserver.read;

import io.rowtide.core.change.TableId;
import org.apache.kafka.connect.errors.ConnectException;

/** A column holds text that is not Unicode, and so cannot be put in an event. */
public final class SqlServerInvalidText extends ConnectException {
  private static final long serialVersionUID = 1;

  private final String reason;

  SqlServerInvalidText(TableId table, String column) {
    this(
        table.toString(),
        "column %s holds half of a surrogate pair, as LEFT or SUBSTRING leaves when it cuts an emoji. Correct the value, or name the column in columns.exclude"
            .formatted(column));
  }

  private SqlServerInvalidText(String table, String reason) {
    super("Cannot read %s: %s; then restart the task.".formatted(table, reason));
    this.reason = reason;
  }

  public String reason() {
    return reason;
  }
}
