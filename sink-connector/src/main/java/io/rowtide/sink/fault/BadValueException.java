package io.rowtide.sink.fault;

import io.rowtide.core.fault.Remedy;
import java.util.List;
import org.apache.kafka.connect.errors.DataException;

/** The target cannot take one of the rows. The message has no value. */
public sealed class BadValueException extends DataException permits UnsupportedValueException {
  private static final long serialVersionUID = 1;

  private final transient List<Remedy> remedies;

  public BadValueException(String message) {
    this(message, List.of());
  }

  public BadValueException(String cause, List<Remedy> remedies) {
    super(cause);
    this.remedies = remedies;
  }

  /** Those that the message does not have in words. */
  public List<Remedy> remedies() {
    return remedies;
  }

  /** The same fault, where the message so far says only what some column holds. */
  public BadValueException in(String column) {
    return new BadValueException("column " + column + " " + getMessage(), remedies);
  }
}
