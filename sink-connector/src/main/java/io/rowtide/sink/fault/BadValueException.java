package io.rowtide.sink.fault;

import org.apache.kafka.connect.errors.DataException;

/** The target cannot take one of the rows. The message has cause and remedy, and no value. */
public sealed class BadValueException extends DataException permits UnsupportedValueException {
  private static final long serialVersionUID = 1;

  public BadValueException(String message) {
    super(message);
  }

  /** The same fault, where the message so far says only what some column holds. */
  public BadValueException in(String column) {
    return new BadValueException("column " + column + " " + getMessage());
  }
}
