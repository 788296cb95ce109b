package io.rowtide.sink.fault;

import org.apache.kafka.connect.errors.ConnectException;

/** A table cannot go on until a person acts. The message says why, and what to do. */
public final class Blocked extends ConnectException {
  private static final long serialVersionUID = 1;

  public Blocked(String message) {
    super(message);
  }
}
