package io.rowtide.sink.fault;

import org.apache.kafka.connect.errors.DataException;

/** The target cannot take one of the rows. The message has cause and remedy, and no value. */
public sealed class BadValue extends DataException permits Unfit {
  private static final long serialVersionUID = 1;

  public BadValue(String message) {
    super(message);
  }

  /** The same fault, where the message so far says only what some column holds. */
  public BadValue in(String column) {
    return new BadValue("column " + column + " " + getMessage());
  }
}
