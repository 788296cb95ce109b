package io.rowtide.source.engine.mysql.binlog;

import org.apache.kafka.connect.errors.ConnectException;

/** A change that cannot be read exactly. The message gives cause and remedy, and no value. */
public final class BinlogReadFailure extends ConnectException {
  private static final long serialVersionUID = 1;

  public BinlogReadFailure(String message) {
    super(message);
  }
}
