package io.rowtide.source.engine.mysql.binlog;

import org.apache.kafka.connect.errors.ConnectException;

/** A change that cannot be read exactly. The message gives cause and remedy, and no value. */
public final class Unreadable extends ConnectException {
  private static final long serialVersionUID = 1;

  public Unreadable(String message) {
    super(message);
  }
}
