package io.rowtide.sink.fault;

import org.apache.kafka.connect.errors.ConnectException;

/** A table cannot go on until a person acts. The message says why, and what to do. */
public final class TableBlockedException extends ConnectException {
  private static final long serialVersionUID = 1;

  public TableBlockedException(String message) {
    super(message);
  }
}
