package io.rowtide.source.read;

import io.rowtide.core.fault.Fault;
import org.apache.kafka.connect.errors.ConnectException;

/**
 * A table's rows cannot be read until its fault is put right. Capture holds the table, and tries a
 * snapshot of it again after a while.
 */
public final class TableFaultException extends ConnectException {
  private static final long serialVersionUID = 1;

  private final transient Fault fault;

  /** The fault must name the table. */
  public TableFaultException(Fault fault) {
    super(fault.message());
    this.fault = fault;
  }

  public Fault fault() {
    return fault;
  }
}
