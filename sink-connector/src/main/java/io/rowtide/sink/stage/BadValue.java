package io.rowtide.sink.stage;

import org.apache.kafka.connect.errors.DataException;

/** The target cannot take one of the rows. The message has cause and remedy, and no value. */
public final class BadValue extends DataException {
  private static final long serialVersionUID = 1;

  public BadValue(String message) {
    super(message);
  }
}
